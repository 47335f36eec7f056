package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import java.util.function.Supplier;

/**
 * The arguments with which the engine asks for a table's splits.
 *
 * @param stock asks the stock connector, with these and the arguments that only this version of Trino has
 */
public record ScanRequest(
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        ConnectorTableHandle table,
        Constraint constraint,
        Supplier<ConnectorSplitSource> stock) {}
