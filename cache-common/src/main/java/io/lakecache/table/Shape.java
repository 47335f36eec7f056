package io.lakecache.table;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The columns of each result and system table. A row has a String, Long, Double or Instant, or null, for each. */
public enum Shape {
    NOTHING(""),
    WARMUP("READ_CACHE_SIZE WRITE_CACHE_SIZE AVG_WRITE_CACHE_TIME TOTAL_CACHE_USAGE"),
    WARMUP_BY_NODE("IP READ_CACHE_SIZE AVG_READ_CACHE_TIME WRITE_CACHE_SIZE AVG_WRITE_CACHE_TIME TOTAL_CACHE_USAGE"),
    SUBMITTED("TaskName Status"),
    CLEARED("node freed_bytes:NUMBER"),
    TASKS("TASK_NAME CREATE_TIME:TIME SCHEDULE CATALOG DATABASE DEFINITION EXPIRE_TIME:TIME PROPERTIES"),
    TASK_RUNS("QUERY_ID TASK_NAME CREATE_TIME:TIME FINISH_TIME:TIME STATE CATALOG DATABASE DEFINITION EXPIRE_TIME:TIME "
            + "ERROR_CODE:NUMBER ERROR_MESSAGE PROGRESS EXTRA_MESSAGE PROPERTIES"),
    PRELOAD_STATUS(
            "vcluster catalog schema table partition state total_bytes:NUMBER cached_bytes:NUMBER loaded_at:TIME message"),
    PRELOAD_SUMMARY(
            "vcluster preload_tables tables:NUMBER loaded_tables:NUMBER total_bytes:NUMBER cached_bytes:NUMBER cache_usage"),
    COMPACTED("partitions:NUMBER replaced_files:NUMBER new_files:NUMBER warmed_bytes:NUMBER"),
    TABLE_HEALTH("partition score:NUMBER data_files:NUMBER small_files:NUMBER delete_files:NUMBER total_bytes:NUMBER "
            + "rewrite_bytes:NUMBER discarded_cache_bytes:NUMBER"),
    CACHE_STATISTICS("node name value:NUMBER"),
    CACHE_USAGE("node layer table_name memory_bytes:NUMBER disk_bytes:NUMBER hits:NUMBER misses:NUMBER hit_rate:SHARE"),
    CACHE_FILTER_COUNTS("node filter_number:NUMBER name value:NUMBER"),
    CACHE_FILTERS("table_name filter_text runs:NUMBER hits:NUMBER misses:NUMBER hit_rate:SHARE saved_millis:NUMBER "
            + "saved_bytes:NUMBER last_run:TIME not_cached_because"),
    CACHE_REFUSALS("layer table_name reason last_query last_time:TIME"),
    LAYOUT_ADVICE("table_name layout sort_columns runs:NUMBER estimated_gain:SHARE statement"),
    CACHE_RULES("pattern action source"),
    KEY_INDEXES("table_name key_columns persistent_index_type owner create_time:TIME state message");

    /** The coordinator or driver has each as a table in the schema {@code system}, under its name in lower case. */
    public static final List<Shape> TABLES =
            List.of(TASKS, TASK_RUNS, PRELOAD_STATUS, PRELOAD_SUMMARY, CACHE_RULES, KEY_INDEXES, CACHE_REFUSALS);

    /** These too, but they run queries as their reader. */
    public static final List<Shape> REPORTS = List.of(CACHE_FILTERS, LAYOUT_ADVICE);

    /** What a column holds. */
    public enum Kind {
        TEXT,
        NUMBER,
        SHARE,
        TIME
    }

    /** A column. */
    public record Column(String name, Kind kind) {}

    private final String columns;

    Shape(String columns) {
        this.columns = columns;
    }

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<Column> columns() {
        return Stream.of(columns.split(" "))
                .filter(column -> !column.isEmpty())
                .map(column -> (column + ":TEXT").split(":"))
                .map(parts -> new Column(parts[0], Kind.valueOf(parts[1])))
                .toList();
    }
}
