package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sql.SqlSession;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The tables of the suite {@code unseen}. In their columns, {@code n} is the row's number, {@code $rows} the number of rows,
 * {@code @100} a hash of {@code n} below 100, and {@code ~100} one that is more often low.
 */
enum Shape {
    TINY(1_000, "", Columns.LOGS),
    LOGS(5_000_000, "partitioning = ARRAY['day(ts)']", Columns.LOGS),
    CLICKS(10_000_000, "", """
            @9000000000000000000 watch_id, CAST(floor(power(1e0 * n / $rows, 3) * 2000) AS integer) counter_id, date_add('day', @30, DATE '2026-07-01') event_date,
            1782864000 + @2592000 event_time, ~2000000 * 7919 user_id, CAST(~300 AS integer) region_id, CAST(IF(@100 = 0, 1 + @20, 0) AS integer) ad_engine,
            IF(@8 = 0, 'buy item ' || CAST(~200000 AS varchar), '') search_phrase, IF(@20 = 0, 'phone ' || CAST(~100 AS varchar), '') phone_model,
            'https://site' || CAST(~5000 AS varchar) || '.example/catalog/' || CAST(~300 AS varchar) || '/item?id=' || CAST(@100000 AS varchar) url,
            'Page ' || CAST(~50000 AS varchar) || ' of the shop' title, CAST(800 + @12 * 100 AS integer) width, @10 = 0 is_refresh"""),
    SMALL_FILES(
            1_000_000,
            "partitioning = ARRAY['part']",
            "n / 50 part, n id, @1000 account, 'note ' || CAST(@1000000 AS varchar) note, @10000 / 1e2 amount"),
    /** Two files of about 1 GB. */
    DOCUMENTS(600_000, "", """
            n id, @1000 author, 'Title ' || CAST(@100000 AS varchar) title,
            array_join(transform(sequence(1, 48), part -> to_base64(sha512(to_big_endian_64(n * 48 + part)))), ' ') body"""),
    WIDE(
            400_000,
            "",
            IntStream.range(0, 100)
                    .mapToObj("@1000 i%1$d, @10000 / 1e2 d%1$d, 'value ' || CAST(@500 AS varchar) s%1$d"::formatted)
                    .collect(joining(", "))),
    NESTED(3_000_000, "", """
            n id, CAST(ROW(ROW(@100000, 'country ' || CAST(@200 AS varchar)), 'device ' || CAST(@20 AS varchar)) AS ROW(person ROW(id bigint, country varchar), device varchar)) context,
            ARRAY['tag ' || CAST(@1000 AS varchar), 'tag ' || CAST(@1000 AS varchar)] tags,
            MAP(ARRAY['campaign', 'medium'], ARRAY['campaign ' || CAST(@500 AS varchar), 'medium ' || CAST(@5 AS varchar)]) labels,
            CAST(ARRAY[ROW(@5000, @100), ROW(@5000, @100)] AS ARRAY(ROW(sku bigint, quantity bigint))) items"""),
    /** Ten statements have each deleted 3% of its rows, from all over. */
    DELETES(
            6_000_000,
            "",
            "n id, @1000 account, @100 lot, 'note ' || CAST(@1000000 AS varchar) note, @10000 / 1e2 amount");

    static final int ROWS_IN_A_SMALL_FILE = 50;
    private static final int FILES_IN_A_COMMIT = 500;
    private static final Pattern HASH = Pattern.compile("([@~])(\\d+)");

    private final long rowsAtScaleTen;
    private final String properties;
    private final String columns;

    private static final class Columns {
        static final String LOGS = """
                CAST(from_unixtime(1780272000 + n * 1209600e0 / $rows, 'UTC') AS timestamp(6) with time zone) ts,
                CASE WHEN @50 = 0 THEN 'ERROR' WHEN @10 = 0 THEN 'WARN' ELSE 'INFO' END level, 'service-' || CAST(~60 AS varchar) service,
                'host-' || CAST(@400 AS varchar) host, lower(to_hex(xxhash64(to_big_endian_64(n / 4)))) trace,
                ARRAY['Request handled', 'Cache refreshed', 'Session opened', 'Retrying the call', 'Connection timed out', 'Payment declined'][1 + ~6]
                    || ' for account ' || CAST(@100000 AS varchar) || ' on /api/v2/orders/' || CAST(@5000 AS varchar) || ' after ' || CAST(~3000 AS varchar) || ' ms' message,
                '{"status":' || CAST(IF(@40 = 0, 500, 200) AS varchar) || ',"tenant":"tenant-' || CAST(@500 AS varchar) || '","client":{"region":"region-' || CAST(@12 AS varchar)
                    || '","version":"3.' || CAST(@30 AS varchar) || '"},"bytes":' || CAST(@50000 AS varchar) || '}' attributes""";
    }

    Shape(long rowsAtScaleTen, String properties, String columns) {
        this.rowsAtScaleTen = rowsAtScaleTen;
        this.properties = properties;
        this.columns = columns;
    }

    String table() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Loads the Iceberg table unless it exists. It gets its name only when it is whole. */
    void load(SqlSession trino, String schema, double scale) {
        String name = "uncached." + schema + "." + table();
        if (trino.execute("DESCRIBE " + name).error() == null) {
            return;
        }
        System.err.printf("Loading %s.%s ...%n", schema, table());
        String draft = name + "_draft";
        long rows = this == TINY ? rowsAtScaleTen : (long) (rowsAtScaleTen * scale / 10);
        long step = this == SMALL_FILES ? ROWS_IN_A_SMALL_FILE * FILES_IN_A_COMMIT : rows;
        trino.require("DROP TABLE IF EXISTS " + draft);
        trino.require("CREATE TABLE %s %s AS %s WITH NO DATA"
                .formatted(draft, properties.isEmpty() ? "" : "WITH (" + properties + ")", select(0, rows, rows)));
        for (long from = 0; from < rows; from += step) {
            trino.require("INSERT INTO " + draft + " " + select(from, Math.min(rows, from + step), rows));
        }
        deletes(0).forEach(statement -> trino.require(statement.replace("$table", draft)));
        trino.require("ALTER TABLE " + draft + " RENAME TO " + name);
    }

    /** The statements that delete rows from {@code $table}. Each {@code series} takes other rows. */
    List<String> deletes(int series) {
        return IntStream.range(0, this == DELETES ? 10 : 0)
                .mapToObj(run -> "DELETE FROM $table WHERE id %% 33 = %d".formatted(series * 10 + run))
                .toList();
    }

    private String select(long from, long to, long rows) {
        AtomicInteger salt = new AtomicInteger();
        String values = HASH.matcher(columns).replaceAll(hash -> {
            String bits = "bitwise_right_shift(from_big_endian_64(xxhash64(to_big_endian_64(n * 1000 + %d))), 1)"
                    .formatted(salt.incrementAndGet());
            return requireNonNull(hash.group(1)).equals("@")
                    ? "(" + bits + " % $2)"
                    : "CAST(floor($2 * power(" + bits + " / 9.3e18, 3)) AS bigint)";
        });
        return "SELECT %s FROM TABLE(sequence(start => %d, stop => %d)) numbers(n)"
                .formatted(values.replace("$rows", Long.toString(rows)), from, to - 1);
    }
}
