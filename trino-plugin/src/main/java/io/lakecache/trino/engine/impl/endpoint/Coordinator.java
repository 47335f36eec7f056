package io.lakecache.trino.engine.impl.endpoint;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** The one server that requests are passed to: the socket on which this very process listens. */
final class Coordinator implements AutoCloseable {
    private static final int MAX_HEADER_BYTES = 2 << 20;
    private static final int MAX_CONNECTIONS = 1_000;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final HttpClient client = new HttpClient();
    private final String scheme;
    private final String host;
    private final int port;

    Coordinator(URI uri, InetAddress bound) {
        scheme = uri.getScheme();
        host = InetAddresses.toUriString(bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound);
        port = uri.getPort();
        // No other process can hold that socket, and the certificate is not issued to this address.
        client.setSslContextFactory(new SslContextFactory.Client(true));
        // One caller's cookies must never go with another's request.
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setFollowRedirects(false);
        client.setUserAgentField(null);
        client.setDefaultRequestContentType(null);
        client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
        client.setMaxRequestHeadersSize(MAX_HEADER_BYTES);
        client.setMaxResponseHeadersSize(MAX_HEADER_BYTES);
        client.setIdleTimeout(TIMEOUT.toMillis());
        LifeCycle.start(client);
        // Challenges and compressed bodies are the caller's to deal with.
        client.getProtocolHandlers().clear();
        client.getContentDecoderFactories().clear();
    }

    Reply send(Call call) throws IOException {
        Request request = client.newRequest(host, port)
                .scheme(scheme)
                .path(call.target())
                .method(call.method())
                .headers(headers -> headers.add(call.headers()));
        if (call.body().length > 0) {
            request.body(new BytesRequestContent((String) null, call.body()));
        }
        InputStreamResponseListener listener = new InputStreamResponseListener();
        request.send(listener);
        try {
            Response response = listener.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(response.getStatus(), response.getHeaders(), listener.getInputStream());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            abort(request, e);
            throw new InterruptedIOException();
        } catch (ExecutionException | TimeoutException e) {
            abort(request, e);
            throw new IOException("The coordinator does not answer", e);
        }
    }

    /** Nobody waits for the connection to close. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static void abort(Request request, Exception cause) {
        request.abort(cause);
    }

    @Override
    public void close() {
        LifeCycle.stop(client);
    }
}
