package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.sql.SqlSession;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A benchmark's tables, in an Iceberg schema of their own.
 *
 * @param scale the scale factor
 */
record DataSet(Kind kind, double scale) {
    private static final List<String> TPCH_TABLES =
            List.of("nation", "region", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

    /** In the skewed data, a tenth of the parts take 46% of the lines, and a tenth of the customers as many orders. */
    enum Kind {
        TPCH,
        TPCH_SKEWED,
        TPCDS
    }

    String schema() {
        return kind.name().toLowerCase(Locale.ROOT) + "_sf" + factor().replace('.', '_');
    }

    /** Loads the tables that are missing. */
    void prepare(SqlSession trino) {
        trino.require("CREATE SCHEMA IF NOT EXISTS stock." + schema());
        List<List<@Nullable String>> present =
                trino.require("SHOW TABLES FROM stock." + schema()).rows();
        sources(trino).forEach((table, query) -> {
            if (!present.contains(List.of(table))) {
                System.err.printf("Loading %s.%s ...%n", schema(), table);
                trino.require("CREATE TABLE stock.%s.%s AS %s".formatted(schema(), table, query));
            }
        });
    }

    private Map<String, String> sources(SqlSession trino) {
        Map<String, String> sources = new LinkedHashMap<>();
        if (kind == Kind.TPCDS) {
            // Iceberg has no padded text.
            trino.require("""
                    SELECT table_name, array_join(array_agg(
                        IF(data_type LIKE 'char%', format('rtrim(CAST(%1$s AS varchar)) %1$s', column_name), column_name) ORDER BY ordinal_position), ', ')
                    FROM tpcds.information_schema.columns WHERE table_schema = 'sf1' AND table_name <> 'dbgen_version' GROUP BY 1""")
                    .rows()
                    .forEach(row -> sources.put(
                            requireNonNull(row.get(0)),
                            "SELECT %s FROM tpcds.\"sf%s\".%s".formatted(row.get(1), factor(), row.get(0))));
            return sources;
        }
        String generator = "tpch.\"sf%s\".".formatted(factor());
        TPCH_TABLES.forEach(table -> sources.put(table, "SELECT * FROM " + generator + table));
        if (kind == Kind.TPCH_SKEWED) {
            sources.put("orders", """
                    SELECT o_orderkey, %s o_custkey, o_orderstatus, o_totalprice, o_orderdate, o_orderpriority, o_clerk, o_shippriority, o_comment
                    FROM %sorders""".formatted(skewed("o_custkey", 150_000), generator));
            // The supplier is one of the part's four, by TPC-H's own formula.
            sources.put("lineitem", """
                    SELECT l_orderkey, part l_partkey, (part + l_linenumber %% 4 * (%1$d / 4 + (part - 1) / %1$d)) %% %1$d + 1 l_suppkey, l_linenumber,
                        ceil(l_quantity * l_quantity / 50) l_quantity, l_extendedprice, l_discount, l_tax, l_returnflag, l_linestatus,
                        l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment
                    FROM (SELECT *, %2$s part FROM %3$slineitem)""".formatted((long) (scale * 10_000), skewed("l_partkey", 200_000), generator));
        }
        return sources;
    }

    private String skewed(String key, int keysAtScaleOne) {
        return "1 + CAST(floor(%1$d * power((%2$s - 1e0) / %1$d, 3)) AS bigint)"
                .formatted((long) (scale * keysAtScaleOne), key);
    }

    private String factor() {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }
}
