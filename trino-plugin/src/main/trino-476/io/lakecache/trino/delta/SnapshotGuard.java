package io.lakecache.trino.delta;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.reflect.Reflection;
import io.lakecache.key.FileVersion;
import io.lakecache.trino.files.CatalogFiles;
import io.lakecache.trino.scan.Proxies;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.plugin.deltalake.transactionlog.TransactionLogAccess;
import io.trino.plugin.deltalake.transactionlog.TransactionLogUtil;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stock connector keeps each table's snapshot, and only looks for the commit after it. So it misses a table that was
 * made again at the same place, or whose log was cleaned up. This drops the snapshot once its own commit file has changed.
 */
final class SnapshotGuard {
    private static final int MAX_TABLES = 100_000;

    private final TransactionLogAccess log;
    private final TrinoFileSystemFactory fileSystems;
    private final CatalogFiles files;
    private final Cache<SchemaTableName, Commit> seen = Caffeine.newBuilder()
            .maximumSize(MAX_TABLES)
            .executor(Runnable::run)
            .build();

    /** {@code file} is empty if the commit's file is missing, or too new to tell from a rewrite. */
    private record Commit(String table, long version, Optional<FileVersion> file) {}

    SnapshotGuard(TransactionLogAccess log, TrinoFileSystemFactory fileSystems, CatalogFiles files) {
        this.log = log;
        this.fileSystems = fileSystems;
        this.files = files;
    }

    ConnectorMetadata guard(ConnectorMetadata stock) {
        return Reflection.newProxy(ConnectorMetadata.class, (_, method, arguments) -> {
            if (!method.getName().equals("getTableHandle")) {
                return Proxies.forward(stock, method, arguments);
            }
            ConnectorSession session = (ConnectorSession) arguments[0];
            SchemaTableName name = (SchemaTableName) arguments[1];
            Commit current = revalidate(session, name);
            Object handle = Proxies.forward(stock, method, arguments);
            if (handle instanceof DeltaLakeTableHandle table) {
                boolean known = current != null
                        && current.table().equals(table.location())
                        && current.version() >= table.getReadVersion();
                if (!known) {
                    seen.put(name, commit(session, table.location(), table.getReadVersion()));
                }
            }
            return handle;
        });
    }

    /** Null unless the commit that was last seen is still there. */
    private @Nullable Commit revalidate(ConnectorSession session, SchemaTableName name) {
        Commit last = seen.getIfPresent(name);
        if (last == null || (last.file().isPresent() && last.equals(commit(session, last.table(), last.version())))) {
            return last;
        }
        log.invalidateCache(name, Optional.of(last.table()));
        return null;
    }

    private Commit commit(ConnectorSession session, String table, long version) {
        Location file = TransactionLogUtil.getTransactionLogJsonEntryPath(
                TransactionLogUtil.getTransactionLogDir(table), version);
        try {
            return new Commit(
                    table,
                    version,
                    files.timedVersion(fileSystems.create(session).newInputFile(file)));
        } catch (IOException _) {
            return new Commit(table, version, Optional.empty());
        }
    }
}
