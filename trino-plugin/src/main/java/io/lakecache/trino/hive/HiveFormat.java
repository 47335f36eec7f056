package io.lakecache.trino.hive;

import io.lakecache.trino.scan.ReaderSettings;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableContents;
import io.lakecache.trino.scan.TableFormat;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.util.Map;
import java.util.Optional;

/** Starts Trino's Hive connector. */
public final class HiveFormat implements TableFormat {
    @Override
    public StockConnector start(
            String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks) {
        Started started = hooks.start(module -> HiveConnectors.create(catalogName, properties, context, module));
        return new Running(
                started,
                hooks,
                new ReaderSettings(properties, started.connector()),
                !properties.getOrDefault("hive.file-status-cache-tables", "").isBlank());
    }

    /** Anyone may overwrite a Hive table's file, whatever its name. */
    @Override
    public boolean hasImmutableFiles() {
        return false;
    }

    /** {@code cachesListings} tells whether a split's length and time may be out of date. */
    record Running(Started started, Hooks hooks, ReaderSettings settings, boolean cachesListings)
            implements StockConnector {
        @Override
        public Optional<SchemaTableName> name(ConnectorTableHandle handle) {
            return handle instanceof HiveTableHandle table ? Optional.of(table.getSchemaTableName()) : Optional.empty();
        }

        @Override
        public Optional<TableColumns> table(ConnectorTableHandle handle) {
            // OPTIMIZE replaces the files that it reads, so it must see every row of them.
            return handle instanceof HiveTableHandle table && !table.isRecordScannedFiles()
                    ? Optional.of(new HiveColumns(table))
                    : Optional.empty();
        }

        @Override
        public TableContents contents() {
            return new HiveContents(this);
        }

        @Override
        public TablePartitions partitions(ConnectorTableHandle table) {
            return new HivePartitions();
        }

        @Override
        public SplitFile file(ConnectorSplit split) {
            HiveSplit file = (HiveSplit) split;
            return new SplitFile(file.getPath(), file.getStart(), file.getLength(), file.getFileModifiedTime());
        }

        @Override
        public RangeOpener newRangeOpener(ConnectorPageSourceProvider stock) {
            return new HiveRanges(this, stock);
        }
    }
}
