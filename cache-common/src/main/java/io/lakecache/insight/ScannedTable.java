package io.lakecache.insight;

import java.util.List;

/**
 * The table of a scan.
 *
 * @param name as a query can write it
 * @param format {@code iceberg}, {@code delta}, or that of its files; {@code hive} where the engine does not say
 */
public record ScannedTable(List<String> name, String format, int folder) {
    public static final String ICEBERG = "iceberg";
    public static final String DELTA = "delta";

    public String text() {
        return String.join(".", name);
    }
}
