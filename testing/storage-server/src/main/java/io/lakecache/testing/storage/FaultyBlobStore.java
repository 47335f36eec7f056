package io.lakecache.testing.storage;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.blobstore.SdkResponses;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** On request, lets a share of the GETs fail, stall, or break off in the body. */
final class FaultyBlobStore extends ForwardingBlobStore {
    private static final Duration STALL = Duration.ofSeconds(3);

    private final AtomicLong faults = new AtomicLong();
    private volatile double share;

    FaultyBlobStore(BlobStore delegate) {
        super(delegate);
    }

    /** Returns the faults so far. */
    long fail(double requests) {
        share = requests;
        return faults.get();
    }

    @Override
    public ResponseInputStream<GetObjectResponse> getBlob(GetObjectRequest request) {
        if (ThreadLocalRandom.current().nextDouble() >= share) {
            return super.getBlob(request);
        }
        long fault = faults.incrementAndGet();
        if (fault % 5 == 0) {
            Uninterruptibles.sleepUninterruptibly(STALL);
            return super.getBlob(request);
        } else if (fault % 2 == 0) {
            throw S3Exception.builder()
                    .statusCode(503)
                    .awsErrorDetails(AwsErrorDetails.builder()
                            .errorCode("SlowDown")
                            .errorMessage("An injected fault")
                            .build())
                    .build();
        }
        ResponseInputStream<GetObjectResponse> blob = super.getBlob(request);
        return SdkResponses.getResponse(blob.response(), new FilterInputStream(blob) {
            private long left = blob.response().contentLength() / 2;

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (left <= 0) {
                    throw new IOException("An injected fault");
                }
                int count = super.read(buffer, offset, (int) Math.min(length, left));
                left -= count;
                return count;
            }
        });
    }
}
