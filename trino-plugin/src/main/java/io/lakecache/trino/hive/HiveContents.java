package io.lakecache.trino.hive;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.result.UncacheableException;
import io.lakecache.trino.scan.TableContents;
import io.lakecache.trino.scan.VersionedSplitManager;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.util.AcidTables;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** A Hive table is whatever its splits say now. */
record HiveContents(HiveFormat.Running hive) implements TableContents {
    private static final int BATCH = 1_000;

    @Override
    public Fingerprint pinned(ConnectorTableHandle handle) {
        HiveTableHandle table = (HiveTableHandle) handle;
        if (hive.cachesListings()
                || table.getTableParameters()
                        .map(AcidTables::isTransactionalTable)
                        .orElse(false)) {
            throw new UncacheableException(
                    "it reads a Hive table that is transactional, or whose listings Trino caches");
        }
        Fingerprint.Builder id = Fingerprint.of("hive table");
        Stream.concat(table.getDataColumns().stream(), table.getPartitionColumns().stream())
                .forEach(column -> id.add(new HiveColumns(table).id(column).orElseThrow()));
        return id.build();
    }

    @Override
    public Current current(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle table,
            Function<String, IntConsumer> listings) {
        IntConsumer guard =
                listings.apply(((HiveTableHandle) table).getSchemaTableName().toString());
        TrinoFileSystem files = hive.fileSystems().create(session);
        Set<Fingerprint> found = new HashSet<>();
        long lastWrite = 0;
        try (ConnectorSplitSource splits = VersionedSplitManager.all(hive, transaction, session, table)) {
            while (!splits.isFinished()) {
                for (ConnectorSplit next : VersionedSplitManager.awaitBatch(splits, BATCH)) {
                    HiveSplit split = (HiveSplit) next;
                    FileVersion version = hive.hooks()
                            .files()
                            .timedVersion(HiveRanges.listedFile(files, split))
                            .orElseThrow(() ->
                                    new UncacheableException("one of its files was written in the last two seconds"));
                    found.add(HiveRanges.context(split).add(version.id()).build());
                    lastWrite = Math.max(lastWrite, split.getFileModifiedTime());
                }
                guard.accept(found.size());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Instant written = Instant.ofEpochMilli(lastWrite);
        return new Current(Fingerprint.of("listing").addUnordered(found).build(), () -> written);
    }
}
