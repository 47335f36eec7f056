package io.lakecache.testing.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.security.GeneralSecurityException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Downloads objects from the sandbox's S3 server as fast as it serves them, and throws the bytes away. */
public record PlainGets(Storage storage) {
    private static final int THREADS = 16;
    private static final long REQUEST_BYTES = 8 << 20;

    /** Takes each object's length by its {@code s3://} location, and returns the milliseconds. */
    public double millis(Map<String, Long> objects) {
        long start = System.nanoTime();
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            List<CompletableFuture<Void>> requests = new ArrayList<>();
            objects.forEach((location, length) -> LongStream.iterate(
                            0, first -> first < length, first -> first + REQUEST_BYTES)
                    .forEach(first -> requests.add(CompletableFuture.runAsync(
                            () -> get(
                                    location.substring("s3:/".length()),
                                    first,
                                    Math.min(REQUEST_BYTES, length - first)),
                            threads))));
            requests.forEach(CompletableFuture::join);
        }
        return (System.nanoTime() - start) / 1e6;
    }

    private void get(String path, long first, long length) {
        try {
            String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
            Mac signer = Mac.getInstance("HmacSHA1");
            signer.init(new SecretKeySpec(Storage.CREDENTIAL.getBytes(UTF_8), "HmacSHA1"));
            URLConnection request =
                    URI.create(storage.endpoint() + path).toURL().openConnection(Proxy.NO_PROXY);
            request.setRequestProperty("Date", date);
            request.setRequestProperty("Range", "bytes=%s-%s".formatted(first, first + length - 1));
            request.setRequestProperty(
                    "Authorization",
                    "AWS " + Storage.CREDENTIAL + ":"
                            + Base64.getEncoder()
                                    .encodeToString(
                                            signer.doFinal(("GET\n\n\n" + date + "\n" + path).getBytes(UTF_8))));
            byte[] buffer = new byte[256 << 10];
            long left = length;
            try (InputStream in = request.getInputStream()) {
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    left -= count;
                }
            }
            if (left != 0) {
                throw new EOFException(left + " bytes are missing");
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new SandboxException("Cannot get " + path + ": " + e, e);
        }
    }
}
