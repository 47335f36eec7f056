package io.lakecache.testing.standalone;

import io.delta.standalone.DeltaLog;
import io.delta.standalone.Operation;
import io.delta.standalone.OptimisticTransaction;
import io.delta.standalone.actions.AddFile;
import io.delta.standalone.actions.Metadata;
import io.delta.standalone.types.LongType;
import io.delta.standalone.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Commits a Parquet file with the one column {@code id} to the local Delta table that it lies in, which need not exist. */
public final class StandaloneWriter {
    private StandaloneWriter() {}

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0]);
        Configuration conf = new Configuration();
        conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        OptimisticTransaction transaction =
                DeltaLog.forTable(conf, String.valueOf(file.getParent())).startTransaction();
        if (transaction.readVersion() < 0) {
            transaction.updateMetadata(Metadata.builder()
                    .schema(new StructType().add("id", new LongType()))
                    .build());
        }
        transaction.commit(
                List.of(AddFile.builder(
                                file.getFileName().toString(),
                                Map.of(),
                                Files.size(file),
                                Files.getLastModifiedTime(file).toMillis(),
                                true)
                        .build()),
                new Operation(Operation.Name.WRITE),
                "lakecache-tests");
    }
}
