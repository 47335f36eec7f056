package io.lakecache.trino;

import java.nio.file.Path;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** Commits the equality deletes that streaming writers make, and Trino does not. */
final class EqualityDeletes {
    private EqualityDeletes() {}

    /** Deletes by the table's first column, a bigint called {@code id}. */
    static void commit(String tableName, String ids) {
        // A data file with that one column has the layout of a delete file.
        String keys = TestLake.newName();
        TestLake.outside(
                "CREATE TABLE %s AS SELECT CAST(id AS bigint) id FROM (VALUES %s) AS n(id)".formatted(keys, ids));
        Path file = onlyFile(keys);
        Table table = TestLake.ICEBERG.loadTable(TableIdentifier.of("test", tableName));
        FileMetadata.Builder deletes = FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(1)
                .withPath("local:///" + TestLake.FILES.relativize(file))
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(ids.split(",").length);
        if (table.spec().isPartitioned()) {
            deletes.withPartitionPath(table.spec().fields().getFirst().name() + "=0");
        }
        table.newRowDelta().addDeletes(deletes.build()).commit();
    }

    static Path onlyFile(String table) {
        String location = (String) TestLake.RUNNER
                .execute(TestLake.STOCK, "SELECT DISTINCT \"$path\" FROM " + table)
                .getOnlyValue();
        return TestLake.FILES.resolve(location.substring("local:///".length()));
    }
}
