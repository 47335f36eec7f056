package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.cached;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.createNumbers;
import static io.lakecache.spark.TestSpark.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InsightTest {
    @AfterEach
    void beTheApplication() {
        CurrentUserContext.CURRENT_USER().remove();
    }

    @Test
    void tablesSayWhatWasSavedAndWhyNot() {
        String table = createNumbers("parquet");
        String count = "SELECT count(*) FROM " + table + " WHERE ";
        cached(count + "v % 10000 = 17");
        compare(count + "v % 2 = 1");
        TestSpark.with(
                TestSpark.RESULTS, "true", () -> SPARK.sql(count + "v < rand()").collectAsList());

        assertThat(rows(
                        "filter_text, runs, hits, misses, hit_rate, saved_bytes > 0, not_cached_because",
                        "cache_filters",
                        table))
                .contains("((v % 10000L) = 17L),2,10,10,0.5,true,null")
                .anyMatch(row -> row.contains("max-selectivity"));
        assertThat(rows("layer, hits, hit_rate", "cache_usage", table)).contains("rowCache,10,1.0");
        assertThat(rows("layer, reason", "cache_refusals", table))
                .contains("resultCache,it calls rand")
                .anyMatch(row -> row.startsWith("predicateCache,a condition is not deterministic"));
    }

    @Test
    void filtersAreForThoseWhoMayReadTheTableAndSettingsForAdministrators() {
        String table = createNumbers("parquet");
        compare("SELECT count(*) FROM " + table + " WHERE s || 'b' = 'secret'");
        compare("SELECT count(*) FROM %s WHERE v = (SELECT max(id) FROM range(4243))".formatted(table));
        TestSpark.FORBIDDEN.add("bob " + table);
        CurrentUserContext.CURRENT_USER().set("alice");
        assertThat(rows("filter_text", "cache_filters", table).toString())
                .contains("secret", "(a subquery)")
                .doesNotContain("4242");
        CurrentUserContext.CURRENT_USER().set("bob");
        assertThat(rows("filter_text", "cache_filters", table)).isEmpty();
        for (String statement : List.of(
                "CLEAR LAKECACHE",
                "CREATE CACHE RULE DENY x.*",
                "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES='x.*'",
                "ALTER LAKECACHE SET rowCache.maxSize = 1g")) {
            assertThatThrownBy(() -> sql(statement)).hasMessageContaining("only Lakecache's administrators");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "delta", "iceberg TBLPROPERTIES ('read.split.target-size' = '100000')"})
    void theAdvisedStatementSortsTheTable(String using) {
        String table = TestSpark.create(using, "SELECT id, id * 7919 % 1000 `k-y` FROM range(0, 100000, 1, 10)");
        cached("SELECT sum(id) FROM " + table + " WHERE `k-y` = 333");
        assertThat(rows("layout, sort_columns, estimated_gain > 0.8", "layout_advice", table))
                .containsExactly("sort,k-y,true");

        String statement = rows("statement", "layout_advice", table).get(0);
        TestSpark.with(
                "spark.databricks.delta.optimize.maxFileSize",
                "100000",
                () -> SPARK.sql(statement).collectAsList());
        String sorted = table + (using.equals("parquet") ? "_sorted" : "");
        assertThat(SPARK.sql("SELECT count(DISTINCT input_file) FROM (SELECT input_file_name() input_file FROM "
                                + sorted + " WHERE `k-y` = 333)")
                        .head()
                        .getLong(0))
                .isLessThanOrEqualTo(2);
        assertThat(SPARK.table(sorted).count()).isEqualTo(100_000);
    }

    private static List<String> rows(String columns, String from, String table) {
        return SPARK
                .sql("SELECT %s FROM lakecache.system.%s WHERE endswith(table_name, '%s')"
                        .formatted(columns, from, table.contains(".") ? table : "." + table))
                .collectAsList()
                .stream()
                .map((Row row) -> row.mkString(","))
                .toList();
    }
}
