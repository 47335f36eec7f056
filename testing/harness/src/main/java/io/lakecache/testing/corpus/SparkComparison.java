package io.lakecache.testing.corpus;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.util.ArrayList;
import java.util.List;

/** Reads each sample where it lies. */
final class SparkComparison extends Comparison {
    private static final String DIGEST =
            "SELECT count(*), sum(CAST(xxhash64(CAST(struct(*) AS STRING)) AS DECIMAL(38))) FROM sample WHERE ";

    SparkComparison(SqlSession stock, SqlSession lake) {
        super(stock, lake);
    }

    @Override
    List<Column> declare(Sample sample, List<String> differences) {
        return compare(sample.createView(), 1, differences).error() == null
                ? columns(stock.require("DESCRIBE QUERY SELECT * FROM sample"))
                : List.of();
    }

    /** One filter that any type allows, and for a plain type one that the reader can prune by. */
    @Override
    List<String> queries(Column filtered, List<Column> all) {
        String column = "`" + filtered.name().replace("`", "``") + "`";
        List<String> queries = new ArrayList<>(
                List.of(DIGEST + "%1$s IS NULL OR pmod(hash(CAST(%1$s AS STRING)), 16) = 1".formatted(column)));
        if (!filtered.type().contains("<")) {
            Answer first = stock.execute(
                    "SELECT CAST(%1$s AS STRING) FROM sample WHERE %1$s IS NOT NULL LIMIT 1".formatted(column));
            if (!first.rows().isEmpty()) {
                queries.add(DIGEST
                        + "%s = try_cast(%s AS %s)"
                                .formatted(column, Dialect.SPARK.literal(first.value()), filtered.type()));
            }
        }
        return queries;
    }

    @Override
    long hits() {
        return Long.parseLong(
                lake.require("SELECT value FROM lakecache.system.cache_statistics WHERE name = 'predicateCache.hits'")
                        .value());
    }
}
