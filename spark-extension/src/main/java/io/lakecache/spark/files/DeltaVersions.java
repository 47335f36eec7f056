package io.lakecache.spark.files;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import java.time.Instant;
import java.util.Optional;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.files.TahoeLogFileIndex;
import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;

/** Identifies the snapshot behind a Delta table's file index. */
final class DeltaVersions {
    private DeltaVersions() {}

    static Instant lastWrite(FileIndex index) {
        return Instant.ofEpochMilli(((TahoeLogFileIndex) index).getSnapshot().timestamp());
    }

    static Optional<Fingerprint> of(FileIndex index) {
        if (index instanceof TahoeLogFileIndex log && log.partitionFilters().isEmpty()) {
            // A transaction must learn which files its queries read.
            if (OptimisticTransaction.getActive().isDefined()) {
                return Optional.empty();
            }
            Snapshot current = log.getSnapshot();
            return Optional.of(Fingerprint.of("delta table")
                    .add(current.metadata().id())
                    .add(current.version())
                    .add(current.metadata().schemaString())
                    .build());
        }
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
                        .map(file -> Fingerprint.of(file.path())
                                .add(file.modificationTime())
                                .add(String.valueOf(file.deletionVector()))
                                .build())
                        .toList())
                .build());
    }
}
