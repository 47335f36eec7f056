package io.lakecache.testing.storage;

import java.io.FilterInputStream;
import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.blobstore.SdkResponses;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Counts the object bytes that GET requests take from a store. */
final class CountingBlobStore extends ForwardingBlobStore {
    private final LongAdder bytesSent = new LongAdder();

    CountingBlobStore(BlobStore delegate) {
        super(delegate);
    }

    long bytesSent() {
        return bytesSent.sum();
    }

    @Override
    public ResponseInputStream<GetObjectResponse> getBlob(GetObjectRequest request) {
        ResponseInputStream<GetObjectResponse> blob = super.getBlob(request);
        return SdkResponses.getResponse(blob.response(), new FilterInputStream(blob) {
            @Override
            public int read() throws IOException {
                int value = super.read();
                bytesSent.add(value < 0 ? 0 : 1);
                return value;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                bytesSent.add(Math.max(count, 0));
                return count;
            }
        });
    }
}
