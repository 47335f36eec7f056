package io.lakecache.spark.files;

import org.apache.spark.sql.execution.datasources.FileIndex;
import io.lakecache.key.Fingerprint;
import java.util.Optional;
import io.lakecache.spark.node.Scala;

import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.delta.Snapshot;
/** Identifies the snapshot behind a Delta table's file index. */
final class DeltaVersions {
    private DeltaVersions() {}

    static Optional<Fingerprint> of(FileIndex index) {
        if (!(index instanceof PreparedDeltaFileIndex prepared)) {
            return Optional.empty();
        }
        Snapshot snapshot = prepared.preparedScan().scannedSnapshot();
        // The files are those that the query's filters have left.
        return Optional.of(Fingerprint.of("delta scan")
                .add(snapshot.metadata().id())
                .add(snapshot.version())
                .add(snapshot.metadata().schemaString())
                .addUnordered(Scala.list(prepared.preparedScan().files()).stream()
                        .map(file -> Fingerprint.of(file.path()).add(file.modificationTime()).add(String.valueOf(file.deletionVector())).build()).toList())
                .build());
    }
}
