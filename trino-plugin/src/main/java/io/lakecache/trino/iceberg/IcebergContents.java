package io.lakecache.trino.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.TableContents;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.catalog.TrinoCatalogFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.iceberg.TableProperties;

/** A snapshot's id is random, so with the location it names one state of one table. */
record IcebergContents(TrinoCatalogFactory catalogs) implements TableContents {
    @Override
    public Fingerprint pinned(ConnectorTableHandle handle) {
        IcebergTableHandle table = (IcebergTableHandle) handle;
        return Fingerprint.of("iceberg table")
                .add(table.getTableLocation())
                .add(table.getSnapshotId().toString())
                .add(table.getTableSchemaJson())
                .add(table.getNameMappingJson().orElse(null))
                .add(table.getStorageProperties())
                .build();
    }

    @Override
    public boolean isEncrypted(ConnectorTableHandle table) {
        return ((IcebergTableHandle) table).getStorageProperties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
    }

    @Override
    public Current current(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle handle,
            Function<String, IntConsumer> listings) {
        return Current.pinned(() -> Instant.ofEpochMilli(catalogs.create(session.getIdentity())
                .loadTable(session, ((IcebergTableHandle) handle).getSchemaTableName())
                .operations()
                .current()
                .lastUpdatedMillis()));
    }
}
