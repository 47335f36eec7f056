package io.lakecache.trino.engine.impl.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;

/**
 * A client's request, as it is passed on.
 *
 * @param target the path and the query string
 * @param origin the scheme, host and port by which the client knows the endpoint
 */
@SuppressWarnings("ArrayRecordComponent")
record Call(String method, String target, HttpFields headers, byte[] body, String origin) {
    static final String STATEMENT = "/v1/statement";

    Call posting(String sql) {
        return new Call("POST", STATEMENT, headers, sql.getBytes(UTF_8), origin);
    }

    /** Keeps only the path of a URI that the coordinator has given. */
    Call following(String otherMethod, String uri) {
        return new Call(otherMethod, URI.create(uri).getRawPath(), headers, new byte[0], origin);
    }

    /** For an answer that we have to read. */
    Call uncompressed() {
        return new Call(method, target, HttpFields.build(headers).remove("Accept-Encoding"), body, origin);
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    String sql() {
        return new String(body, UTF_8);
    }
}
