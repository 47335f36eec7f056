package io.lakecache.trino;

import com.google.common.reflect.Reflection;
import com.google.inject.Module;
import io.airlift.bootstrap.Bootstrap;
import io.lakecache.trino.scan.Proxies;
import io.lakecache.trino.warmup.BackgroundSession;
import io.trino.spi.Node;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The part of a connector's life that differs by version. */
abstract class VersionedConnector implements Connector {
    final Connector stock;

    VersionedConnector(Connector stock) {
        this.stock = stock;
    }

    static Node currentNode(ConnectorContext context) {
        return context.getCurrentNode();
    }

    /** The engine's evaluator takes only the session of a query. Outside one we list whole tables, with nothing to evaluate. */
    static ConnectorContext stockContext(ConnectorContext context) {
        ConnectorExpressionEvaluator evaluator = (session, expression) -> (session instanceof BackgroundSession
                        ? ConnectorExpressionEvaluator.NO_OP
                        : context.getExpressionEvaluator())
                .prepare(session, expression);
        return Reflection.newProxy(
                ConnectorContext.class,
                (_, method, arguments) -> method.getName().equals("getExpressionEvaluator")
                        ? evaluator
                        : Proxies.forward(context, method, arguments));
    }

    static Bootstrap bootstrap(String catalogName, Module module) {
        return new Bootstrap("io.trino.bootstrap.catalog." + catalogName, module).disableSystemProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getBranchProperties() {
        return stock.getBranchProperties();
    }
}
