package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.createNumbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.config.Budget;
import io.lakecache.metrics.Counter;
import io.trino.Session;
import io.trino.spi.security.Identity;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingAccessControlManager;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class InsightTest {
    @Test
    void tablesSayWhatWasSavedAndWhyNot() throws Exception {
        String table = createNumbers("PARQUET", 2);
        String count = "SELECT count(*) FROM " + table + " WHERE ";
        cached(count + "v % 10000 = 17");
        compare(count + "v % 2 = 1");
        compare(count + "\"$path\" LIKE '%x' OR v = 1");

        assertThat(rows(
                        LAKE,
                        "filter_text LIKE '%17%', runs, hits, misses, hit_rate, saved_bytes > 0, not_cached_because",
                        "cache_filters",
                        table))
                .contains(Arrays.asList(true, 2L, 40L, 40L, 0.5, true, null))
                .anySatisfy(row -> assertThat(row.getLast()).asString().contains("max-selectivity"));
        assertThat(rows(LAKE, "layer, hits, hit_rate", "cache_usage", table)).contains(List.of("rowCache", 10L, 1.0));
        assertThat(rows(LAKE, "reason", "cache_refusals", table).toString()).contains("metadata column");
        assertThat(ManagementFactory.getPlatformMBeanServer()
                        .getAttribute(new ObjectName("io.lakecache:name=lake"), "rowCache.diskMaxBytes"))
                .isEqualTo(Budget.ROW_DISK.defaultBytes());
    }

    @Test
    void aFilterIsShownOnlyToThoseWhoMayReadItsColumns() {
        String table = createNumbers("PARQUET", 2);
        compare("SELECT count(*) FROM " + table + " WHERE s || 'b' = 'secret'");
        compare("SELECT count(*) FROM " + table + " WHERE v % 1000 = 77");
        Session alice =
                Session.builder(LAKE).setIdentity(Identity.ofUser("alice")).build();
        RUNNER.getAccessControl()
                .deny(TestingAccessControlManager.privilege(
                        "alice", table + ".s", TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN));
        try {
            assertThat(rows(LAKE, "filter_text", "cache_filters", table).toString())
                    .contains("secret", "77");
            assertThat(rows(alice, "filter_text", "cache_filters", table).toString())
                    .contains("77")
                    .doesNotContain("secret");
        } finally {
            RUNNER.getAccessControl().reset();
        }
    }

    @Test
    void theAdvisedLayoutSkipsWhatItPromises() {
        String table = createNumbers("PARQUET", 2);
        String query = "SELECT sum(id) FROM " + table + " WHERE g = 3";
        cached(query);
        List<Object> advice = rows(LAKE, "sort_columns, estimated_gain > 0.7, statement", "layout_advice", table)
                .getFirst();
        assertThat(advice).startsWith("g", true);

        Session smallGroups = Session.builder(LAKE)
                .setCatalogSessionProperty("lake", "parquet_writer_row_group_max_row_count", "3000")
                .setCatalogSessionProperty("lake", "parquet_writer_batch_size", "1000")
                .build();
        List.of(advice.getLast().toString().split("; ")).forEach(statement -> RUNNER.execute(smallGroups, statement));
        assertThat(compare(query).count(Counter.KNOWN_ROWS))
                .as("rows that statistics did not rule out")
                .isLessThan(30_000);
    }

    @Test
    void aBudgetIsChangedByAProcedure() {
        String budget = "SELECT value FROM system.cache_statistics WHERE name = 'keyIndex.diskMaxBytes'";
        RUNNER.execute(LAKE, "CALL system.set_cache_setting('lakecache.key-index.max-size', ' 1.5 TB')");
        assertThat(RUNNER.execute(LAKE, budget).getOnlyValue()).isEqualTo(3L << 39);
        assertThatThrownBy(() -> RUNNER.execute(LAKE, "CALL system.set_cache_setting('row-cache.max-memory', '1TB')"))
                .hasMessageContaining("half of the heap");
        assertThatThrownBy(() -> RUNNER.execute(LAKE, "CALL system.set_cache_setting('row-cache.max-size', 'lots')"))
                .hasMessageContaining("must be a size");
        assertThatThrownBy(() -> RUNNER.execute(LAKE, "CALL system.set_cache_setting('directories', '/')"))
                .hasMessageContaining("only these can be changed");
    }

    private static List<List<Object>> rows(Session session, String columns, String from, String table) {
        return RUNNER
                .execute(
                        session,
                        "SELECT %s FROM system.%s WHERE table_name = 'lake.test.%s'".formatted(columns, from, table))
                .getMaterializedRows()
                .stream()
                .map(MaterializedRow::getFields)
                .toList();
    }
}
