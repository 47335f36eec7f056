package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingAccessControlManager;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Table health, compaction, the gate on writes, and the memory tracker. */
class HealthTest {
    @Test
    void compactionTakesTheWorstPartitionsAndIndexesTheirNewFiles() {
        String table = untidy();
        outside("DELETE FROM %s WHERE id = 1".formatted(table));
        RUNNER.execute(LAKE, "CALL system.create_key_index('%s', ARRAY['id'])".formatted(table));
        String all = "SELECT * FROM " + table;
        List<MaterializedRow> before = RUNNER.execute(LAKE, all).getMaterializedRows();
        assertThat(health(table)).containsExactly("[p=it%27s, 4, 3, 1]", "[p=null, 2, 2, 0]", "[p=one, 0, 1, 0]");

        assertThat(RUNNER.execute(
                                LAKE,
                                "SELECT disk_bytes > 0 FROM system.cache_usage WHERE layer = 'keyIndex' AND table_name = 'lake.test.%s'"
                                        .formatted(table))
                        .getOnlyValue())
                .isEqualTo(true);
        RUNNER.execute(LAKE, "CALL system.compact_table('%s', 2)".formatted(table));

        assertThat(health(table)).containsExactly("[p=null, 2, 2, 0]", "[p=it%27s, 0, 1, 0]", "[p=one, 0, 1, 0]");
        assertThat(compare(all).result().getMaterializedRows()).containsExactlyInAnyOrderElementsOf(before);
        TestLake.Run lookUp = compare(TestLake.with("predicate_cache_enabled", "false"), all + " WHERE id = 21");
        assertThat(lookUp.count(Counter.INDEX_HITS)).isPositive();
        assertThat(lookUp.count(Counter.INDEX_MISSES)).isZero();

        RUNNER.execute(LAKE, "CALL system.drop_key_index('%s')".formatted(table));
        RUNNER.execute(LAKE, "CALL system.submit_task('%1$s', 'COMPACT TABLE %1$s ABOVE SCORE 0')".formatted(table));
        String run = "SELECT max(concat_ws(' ', state, error_message)) FROM system.task_runs WHERE task_name = '%s'"
                .formatted(table);
        assertEventually(
                () -> assertThat(RUNNER.execute(LAKE, run).getOnlyValue()).isEqualTo("SUCCESS"));
        assertThat(health(table)).hasSize(3).allMatch(row -> row.endsWith(", 0, 1, 0]"));
    }

    @Test
    void healthAndCompactionNeedTheUsersOwnRights() {
        String table = untidy();
        try {
            RUNNER.getAccessControl()
                    .deny(TestingAccessControlManager.privilege(
                            table + ".id", TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN));
            assertThatThrownBy(() -> health(table)).hasMessageContaining("Access Denied");
            assertThatThrownBy(() -> RUNNER.execute(LAKE, "CALL system.compact_table('%s', 0)".formatted(table)))
                    .hasMessageContaining("Access Denied");
        } finally {
            RUNNER.getAccessControl().reset();
        }
        assertThatThrownBy(() -> health("nowhere")).hasMessageContaining("Unknown table");
    }

    @Test
    void onlyWritesToAnUnhealthyPartitionAreRefused() {
        String table = untidy();
        RUNNER.createCatalog(
                "gated",
                "lakecache_iceberg",
                TestLake.catalogProperties(Map.of(
                        "lakecache.directories", TestLake.CACHE.toString(),
                        "lakecache.state-location",
                                TestLake.CACHE.resolveSibling("gated").toString(),
                        "lakecache.table-health.refuse-score", "2")));
        try {
            Session gated = TestLake.session("gated");
            for (String write :
                    List.of("INSERT INTO %s VALUES (7, 'it''s'), (8, 'one')", "UPDATE %s SET id = 7 WHERE id = 1")) {
                assertThatThrownBy(() -> RUNNER.execute(gated, write.formatted(table)))
                        .hasMessageContaining(
                                "Lakecache refuses the write, because the partition p=it%27s of gated.test." + table
                                        + " has a health score of 3");
            }
            RUNNER.execute(gated, "INSERT INTO %s VALUES (8, NULL)".formatted(table));
            RUNNER.execute(gated, "CALL system.compact_table('%s', 2)".formatted(table));
            RUNNER.execute(gated, "INSERT INTO %s VALUES (9, 'it''s')".formatted(table));
            assertThat(compare("SELECT sum(id) FROM %s WHERE id BETWEEN 7 AND 9".formatted(table))
                            .value())
                    .isEqualTo(17L);
        } finally {
            TestLake.dropCatalog("gated");
        }
    }

    /** Three partitions, of three files, two and one. */
    private static String untidy() {
        String table = newName();
        outside(
                "CREATE TABLE %s WITH (partitioning = ARRAY['p']) AS SELECT * FROM (VALUES (1, varchar 'it''s'), (2, 'it''s'), (3, NULL), (4, 'one')) u(id, p)"
                        .formatted(table),
                "INSERT INTO %s VALUES (11, 'it''s'), (12, NULL)".formatted(table),
                "INSERT INTO %s VALUES (21, 'it''s')".formatted(table));
        return table;
    }

    private static List<String> health(String table) {
        return RUNNER
                .execute(
                        LAKE,
                        "SELECT partition, score, data_files, delete_files FROM TABLE(system.table_health('%s')) ORDER BY 2 DESC, 1"
                                .formatted(table))
                .getMaterializedRows()
                .stream()
                .map(row -> row.getFields().toString())
                .toList();
    }
}
