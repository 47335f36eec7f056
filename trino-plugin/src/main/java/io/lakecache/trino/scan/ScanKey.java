package io.lakecache.trino.scan;

import io.lakecache.config.KeyIndex;
import io.lakecache.index.IndexedRange;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Values;
import io.trino.spi.connector.ColumnHandle;
import java.util.List;
import java.util.Optional;

/** The columns of a scan that are the key of its table's index. */
record ScanKey(KeyIndex index, List<ColumnHandle> columns, StockConnector.TableColumns table) {
    /** Empty unless the scan reads them all, and they still are of a key's types. */
    static Optional<ScanKey> of(KeyIndex index, SplitRequest request, StockConnector.TableColumns table) {
        List<ColumnHandle> columns = index.columns().stream()
                .flatMap(name -> request.columns().stream()
                        .filter(column -> table.baseName(column).equalsIgnoreCase(name)
                                && table.id(column).isPresent()
                                && Values.isKeyType(table.type(column)))
                        .limit(1))
                .toList();
        return columns.size() == index.columns().size()
                ? Optional.of(new ScanKey(index, columns, table))
                : Optional.empty();
    }

    List<Fingerprint> ids() {
        return columns.stream().map(column -> table.id(column).orElseThrow()).toList();
    }

    IndexedRange of(DataRange range, String file) {
        List<String> portable = columns.stream()
                .flatMap(column -> table.portableId(column).stream())
                .toList();
        return new IndexedRange(
                index,
                range.range(),
                file,
                ids(),
                range.parquetFile()
                        .filter(_ -> portable.size() == columns.size())
                        .map(bytes -> new IndexedRange.Portable(portable, bytes))
                        .orElse(null));
    }
}
