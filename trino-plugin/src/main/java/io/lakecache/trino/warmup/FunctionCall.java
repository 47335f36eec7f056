package io.lakecache.trino.warmup;

import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.trino.scan.ScanServices;
import io.trino.spi.Node;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.List;
import java.util.Set;

/** A call of one of our table functions, on its way to the nodes that run it. */
public sealed interface FunctionCall extends ConnectorTableFunctionHandle
        permits CacheSelectFunction.Call, ClearNodesFunction.Call, TableHealthFunction.Call {
    Shape shape();

    /** By default, the coordinator. */
    default Set<Node> nodes(ScanServices services) {
        return Set.of(services.self());
    }

    /** Runs on each of the nodes, and may block. */
    List<Row> run(TrinoWarmups catalog, ScanServices services, ConnectorSession session) throws InterruptedException;
}
