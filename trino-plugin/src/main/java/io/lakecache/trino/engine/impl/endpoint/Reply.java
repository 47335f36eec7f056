package io.lakecache.trino.engine.impl.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.eclipse.jetty.http.HttpFields;

/** An answer for the client, whose body may still be arriving. */
record Reply(int status, HttpFields headers, InputStream body) {
    static final int OK = 200;

    static Reply json(byte[] body) {
        return new Reply(
                OK, HttpFields.build().put("Content-Type", "application/json"), new ByteArrayInputStream(body));
    }

    static Reply text(int status, String message) {
        return new Reply(
                status,
                HttpFields.build()
                        .put("Content-Type", "text/plain; charset=utf-8")
                        .put("X-Content-Type-Options", "nosniff"),
                new ByteArrayInputStream(message.getBytes(UTF_8)));
    }

    /** The same reply, when its first bytes have been read. */
    Reply startingWith(byte[] read) {
        return new Reply(status, headers, new SequenceInputStream(new ByteArrayInputStream(read), body));
    }
}
