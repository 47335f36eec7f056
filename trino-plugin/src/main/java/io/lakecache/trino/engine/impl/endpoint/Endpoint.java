package io.lakecache.trino.engine.impl.endpoint;

import com.google.common.base.Throwables;
import com.google.inject.Injector;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.bootstrap.LifeCycleManager;
import io.airlift.configuration.ConfigurationFactory;
import io.airlift.http.server.HttpServerInfo;
import io.airlift.http.server.HttpServerModule;
import io.airlift.node.NodeInfo;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.result.ResultCache;
import io.lakecache.trino.config.ResultConfig;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.trino.execution.QueryManagerConfig;
import jakarta.servlet.Servlet;
import java.util.HashMap;
import java.util.Map;

/** Runs the endpoint's HTTP server with the coordinator's own address, limits and certificate. */
public final class Endpoint {
    private static final int MAX_BYTES_PER_CHARACTER = 4;

    private Endpoint() {}

    /** {@code server} is the coordinator's injector. The result stops the endpoint. */
    public static Runnable start(Injector server, int port, String catalog, ResultCache cache) {
        Map<String, String> coordinator =
                server.getInstance(ConfigurationFactory.class).getProperties();
        HttpServerInfo ports = server.getInstance(HttpServerInfo.class);
        NodeInfo node = server.getInstance(NodeInfo.class);
        // A coordinator with a certificate may let anyone in through its plain port, so that is never used then.
        boolean tls = ports.getHttpsUri() != null && coordinator.containsKey("http-server.https.keystore.path");
        if (!tls && ports.getHttpUri() == null) {
            throw new InvalidSettingException(
                    ResultConfig.PORT,
                    "needs the coordinator to have http-server.https.keystore.path, or a plain port");
        }
        Coordinator upstream = new Coordinator(tls ? ports.getHttpsUri() : ports.getHttpUri(), node.getBindIp());
        Statements statements = new Statements(upstream, new Analyses(server), cache, catalog);
        Servlet servlet = new EndpointServlet(
                statements,
                upstream,
                (long) MAX_BYTES_PER_CHARACTER
                        * server.getInstance(QueryManagerConfig.class).getMaxQueryLength(),
                coordinator.getOrDefault("http-server.authentication.type", ""));

        Map<String, String> settings = new HashMap<>(coordinator);
        settings.keySet().removeIf(key -> !key.startsWith("http-server."));
        settings.putAll(Map.of(
                "http-server.http.enabled",
                Boolean.toString(!tls),
                "http-server.https.enabled",
                Boolean.toString(tls),
                tls ? "http-server.https.port" : "http-server.http.port",
                Integer.toString(port),
                "http-server.log.enabled",
                "false",
                // Those headers are for the coordinator to accept or refuse.
                "http-server.process-forwarded",
                "IGNORE"));
        try {
            LifeCycleManager lifeCycle = new Bootstrap(new HttpServerModule(), binder -> {
                        binder.bind(NodeInfo.class).toInstance(node);
                        binder.bind(OpenTelemetry.class).toInstance(OpenTelemetry.noop());
                        binder.bind(Tracer.class)
                                .toInstance(OpenTelemetry.noop().getTracer("lakecache"));
                        binder.bind(Servlet.class).toInstance(servlet);
                    })
                    .doNotInitializeLogging()
                    .quiet()
                    .setRequiredConfigurationProperties(Map.of())
                    .setOptionalConfigurationProperties(settings)
                    .initialize()
                    .getInstance(LifeCycleManager.class);
            return () -> {
                lifeCycle.stop();
                statements.close();
                upstream.close();
            };
        } catch (RuntimeException e) {
            statements.close();
            upstream.close();
            throw new InvalidSettingException(
                    ResultConfig.PORT,
                    "cannot listen on port " + port + ": "
                            + Throwables.getRootCause(e).getMessage());
        }
    }
}
