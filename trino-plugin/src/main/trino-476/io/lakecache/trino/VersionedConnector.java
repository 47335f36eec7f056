package io.lakecache.trino;

import com.google.inject.Module;
import io.airlift.bootstrap.Bootstrap;
import io.trino.spi.Node;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;

/** The part of a connector's life that differs by version. */
abstract class VersionedConnector implements Connector {
    final Connector stock;

    VersionedConnector(Connector stock) {
        this.stock = stock;
    }

    static Node currentNode(ConnectorContext context) {
        return context.getNodeManager().getCurrentNode();
    }

    static ConnectorContext stockContext(ConnectorContext context) {
        return context;
    }

    static Bootstrap bootstrap(String catalogName, Module module) {
        return new Bootstrap(module);
    }
}
