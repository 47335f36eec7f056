package io.lakecache.trino.engine.impl.endpoint;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/** Takes the requests of Trino's client protocol, and refuses all others. */
final class EndpointServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final Pattern CLIENT_PATH =
            Pattern.compile("/(v1/(statement|info|query|spooled)|oauth2)(/[\\w%=+-][\\w.%=+-]*){0,8}/?");
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "DELETE");
    private static final Set<String> NOT_PASSED_ON = Set.of(
            "connection",
            "keep-alive",
            "transfer-encoding",
            "te",
            "upgrade",
            "http2-settings",
            "expect",
            "content-length",
            "date",
            "x-trino-internal-bearer");

    private final transient Statements statements;
    private final transient Coordinator coordinator;
    private final int maxBodyBytes;
    private final boolean wantsCertificates;

    EndpointServlet(Statements statements, Coordinator coordinator, long maxBodyBytes, String authenticationTypes) {
        this.statements = statements;
        this.coordinator = coordinator;
        this.maxBodyBytes = (int) Math.min(Integer.MAX_VALUE - 1, maxBodyBytes);
        this.wantsCertificates = authenticationTypes.strip().equalsIgnoreCase("certificate");
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Reply reply = answer(request);
        try (InputStream body = reply.body()) {
            response.setStatus(reply.status());
            reply.headers().stream()
                    .filter(field -> !NOT_PASSED_ON.contains(field.getLowerCaseName()))
                    .forEach(field -> response.addHeader(field.getName(), field.getValue()));
            body.transferTo(response.getOutputStream());
        }
    }

    private Reply answer(HttpServletRequest request) throws IOException {
        String path = request.getRequestURI();
        if (!CLIENT_PATH.matcher(path).matches()) {
            return Reply.text(
                    HttpServletResponse.SC_NOT_FOUND, "Lakecache's endpoint speaks Trino's client protocol only");
        }
        if (!METHODS.contains(request.getMethod())) {
            return Reply.text(
                    HttpServletResponse.SC_METHOD_NOT_ALLOWED, "Lakecache's endpoint takes GET, HEAD, POST and DELETE");
        }
        if (wantsCertificates
                || String.valueOf(request.getHeader("Authorization"))
                        .toLowerCase(Locale.ROOT)
                        .startsWith("negotiate")) {
            return Reply.text(
                    HttpServletResponse.SC_FORBIDDEN,
                    "Lakecache's endpoint cannot pass on Kerberos tickets or client certificates. Use a password or a token, or the coordinator's own port");
        }
        byte[] body = request.getContentLengthLong() > maxBodyBytes
                ? null
                : request.getInputStream().readNBytes(maxBodyBytes + 1);
        if (body == null || body.length > maxBodyBytes) {
            return Reply.text(
                    HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE, "A statement may have " + maxBodyBytes + " bytes");
        }
        Call call = call(request, body);
        return path.startsWith(Call.STATEMENT) ? statements.answer(call) : coordinator.send(call);
    }

    /** The coordinator writes its URIs with the request's host, so they lead back here. */
    private static Call call(HttpServletRequest request, byte[] body) {
        HttpFields.Mutable headers = HttpFields.build();
        for (String name : Collections.list(request.getHeaderNames())) {
            if (!NOT_PASSED_ON.contains(name.toLowerCase(Locale.ROOT)) && !headers.contains(name)) {
                Collections.list(request.getHeaders(name)).forEach(value -> headers.add(name, value));
            }
        }
        String authority = request.getServerName() + ":" + request.getServerPort();
        headers.put("Host", authority);
        String query = request.getQueryString();
        return new Call(
                request.getMethod(),
                request.getRequestURI() + (query == null ? "" : "?" + query),
                headers,
                body,
                request.getScheme() + "://" + authority);
    }
}
