package io.lakecache.trino.iceberg;

import io.lakecache.trino.scan.StockConnector;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.delete.DeleteFile;
import java.util.List;
import org.apache.iceberg.FileContent;

/** What a split says of its data file, in every version of Trino. */
record IcebergFile(
        StockConnector.SplitFile extent,
        long size,
        long rows,
        IcebergFileFormat format,
        List<DeleteFile> deletes,
        boolean encrypted) {
    /** The fields that its equality deletes compare. */
    List<Integer> equalityFieldIds() {
        return deletes.stream()
                .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
                .flatMap(file -> file.equalityFieldIds().stream())
                .distinct()
                .toList();
    }
}
