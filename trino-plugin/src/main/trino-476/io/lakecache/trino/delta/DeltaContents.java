package io.lakecache.trino.delta;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.TableContents;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.plugin.deltalake.transactionlog.TransactionLogUtil;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** A table that is made again at the same place has another id. */
record DeltaContents(TrinoFileSystemFactory fileSystems) implements TableContents {
    @Override
    public Fingerprint pinned(ConnectorTableHandle handle) {
        DeltaLakeTableHandle table = (DeltaLakeTableHandle) handle;
        return Fingerprint.of("delta table")
                .add(table.location())
                .add(table.getMetadataEntry().getId())
                .add(table.getReadVersion())
                .add(table.getMetadataEntry().getSchemaString())
                .build();
    }

    @Override
    public Current current(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle handle,
            Function<String, IntConsumer> listings) {
        DeltaLakeTableHandle table = (DeltaLakeTableHandle) handle;
        return Current.pinned(() -> {
            try {
                return fileSystems
                        .create(session)
                        .newInputFile(TransactionLogUtil.getTransactionLogJsonEntryPath(
                                TransactionLogUtil.getTransactionLogDir(table.location()), table.getReadVersion()))
                        .lastModified();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
