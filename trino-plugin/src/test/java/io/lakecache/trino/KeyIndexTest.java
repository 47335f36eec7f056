package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import io.trino.testing.TestingAccessControlManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Key indexes, with the predicate cache off. */
class KeyIndexTest {
    private static final Session SESSION = TestLake.with("predicate_cache_enabled", "false");

    @ParameterizedTest
    @ValueSource(strings = {"MEMORY", "LOCAL", "CLOUD_NATIVE"})
    void keysAreFoundInEverySnapshot(String persistence) throws Exception {
        String table = scattered();
        call("create_key_index('%s', ARRAY['ID'], MAP(ARRAY['persistent_index_type'], ARRAY['%s']))"
                .formatted(table, persistence));
        assertThat(found(table, "id = 5")).isEqualTo(1L);
        assertThat(found(table, "id IN (5, 6, 7, 20000, -1, NULL) AND g < 7")).isEqualTo(3L);
        assertThat(found(
                        table + " JOIN (SELECT 77 k UNION ALL SELECT count(*) FROM one_for_" + table + ") ON id = k",
                        "true"))
                .isEqualTo(2L);
        for (String other :
                List.of("g IN (1, 2)", "s = 'a'", "id = 5 OR g = 0", "id IS NULL", "id = 5 OR id IS NULL")) {
            assertThat(count(table, other).count(Counter.INDEX_HITS)).as(other).isZero();
        }

        Object before = RUNNER.execute(LAKE, "SELECT snapshot_id FROM \"%s$refs\"".formatted(table))
                .getOnlyValue();
        assertThat(indexHits("DELETE FROM %s WHERE id = 5".formatted(table))).isPositive();
        assertThat(indexHits(
                        "MERGE INTO %s USING (VALUES 6, 99999) n(k) ON id = k WHEN MATCHED THEN UPDATE SET id = 7 WHEN NOT MATCHED THEN INSERT (id) VALUES (k)"
                                .formatted(table)))
                .isPositive();
        assertThat(count(table, "id IN (5, 6, 7, 99999)").value()).isEqualTo(3L);
        assertThat(found(table + " FOR VERSION AS OF " + before, "id = 5")).isEqualTo(1L);

        Session hasty = Session.builder(TestLake.STOCK)
                .setCatalogSessionProperty("stock", "expire_snapshots_min_retention", "0s")
                .setCatalogSessionProperty("stock", "remove_orphan_files_min_retention", "0s")
                .build();
        for (String procedure : List.of("optimize", "expire_snapshots('0s')", "remove_orphan_files('0s')")) {
            RUNNER.execute(hasty, "ALTER TABLE %s EXECUTE %s".formatted(table, procedure));
        }
        Instant deadline = Instant.now().plusSeconds(60);
        while (count(table, "id = 7").count(Counter.INDEX_MISSES) > 0) {
            assertThat(Instant.now())
                    .as("the new file is indexed in the background")
                    .isBefore(deadline);
            Thread.sleep(200);
        }
        assertThat(found(table, "id = 7")).isEqualTo(2L);
        call("drop_key_index('%s')".formatted(table));
        assertThat(count(table, "id = 7").count(Counter.INDEX_HITS)).isZero();
    }

    @Test
    void compositeKeysSurviveChangesToTheirColumns() {
        String table = newName();
        outside("""
                CREATE TABLE %s AS SELECT CAST(n %% 50 AS integer) a, CAST(n / 50 AS varchar) || rpad('', 200, 'é') b, CAST(n %% 3 AS decimal(9, 2)) c,
                    CAST(from_unixtime(n) AS timestamp(6) with time zone) t, CAST(n %% 7 AS integer) other
                FROM UNNEST(sequence(1, 9000)) s(n)""".formatted(table));
        call("create_key_index('%s', ARRAY['a', 'b', 'c', 't'])".formatted(table));
        String key =
                "a IN (3, 4) AND b = '2' || rpad('', 200, 'é') AND c = 1 AND t = TIMESTAMP '1970-01-01 01:01:43 +01:00'";
        assertThat(found(table, key)).isEqualTo(1L);
        assertThat(count(table, "a = 3").value()).isEqualTo(180L);
        outside("ALTER TABLE %s ALTER COLUMN a SET DATA TYPE bigint".formatted(table));
        assertThat(count(table, key).value()).isEqualTo(1L);
        outside(
                "ALTER TABLE %s DROP COLUMN a".formatted(table),
                "ALTER TABLE %s RENAME COLUMN other TO a".formatted(table));
        assertThat(count(table, key.replace("(3, 4)", "(5)")).value()).isEqualTo(1L);
        call("drop_key_index('%s')".formatted(table));
    }

    @Test
    void segmentsArePuffinFilesAndTheKeyDefaultsToTheIdentifierFields() throws IOException {
        String table = scattered();
        TestLake.ICEBERG
                .loadTable(TableIdentifier.of("test", table))
                .updateSchema()
                .allowIncompatibleChanges()
                .requireColumn("g")
                .setIdentifierFields("g")
                .commit();
        call(
                "create_key_index(table_name => '%s', properties => MAP(ARRAY['persistent_index_type'], ARRAY['cloud_native']))"
                        .formatted(table));
        assertThat(RUNNER.execute(
                                LAKE,
                                "SELECT key_columns FROM system.key_indexes WHERE table_name = 'lake.test.%s'"
                                        .formatted(table))
                        .getOnlyValue())
                .isEqualTo("g");
        try (Stream<Path> files = Files.walk(TestLake.FILES.resolve("indexes"));
                PuffinReader reader = Puffin.read(org.apache.iceberg.Files.localInput(files.filter(Files::isRegularFile)
                                .findFirst()
                                .orElseThrow()
                                .toFile()))
                        .build()) {
            assertThat(reader.readAll(reader.fileMetadata().blobs()))
                    .singleElement()
                    .matches(blob -> blob.first().type().equals("lakecache-key-index-v1"));
        }
        call("drop_key_index('%s')".formatted(table));
    }

    @Test
    void badDefinitionsAreRefused() {
        String table = newName();
        outside("CREATE TABLE %s AS SELECT 1 id, 1e0 d".formatted(table));
        Map.of(
                        "create_key_index('$', ARRAY['nope'])", "'nope' cannot be resolved",
                        "create_key_index('$', ARRAY['d'])", "of type double",
                        "create_key_index('$')", "no identifier fields",
                        "create_key_index('$x', ARRAY['id'])", "Unknown table",
                        "create_key_index('$', ARRAY['id'], MAP(ARRAY['persistent_index_type'], ARRAY['TAPE']))",
                                "Unknown persistent_index_type 'TAPE'",
                        "drop_key_index('$')", "has no key index")
                .forEach((statement, message) -> assertThatThrownBy(() -> call(statement.replace("$", table)))
                        .hasMessageContaining(message));
        RUNNER.getAccessControl()
                .deny(TestingAccessControlManager.privilege(
                        table + ".id", TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN));
        try {
            assertThatThrownBy(() -> call("create_key_index('%s', ARRAY['id'])".formatted(table)))
                    .hasMessageContaining("Access Denied");
        } finally {
            RUNNER.getAccessControl().reset();
        }
        call("create_key_index('%s', ARRAY['id'])".formatted(table));
        assertThatThrownBy(() -> call("create_key_index('%s', ARRAY['id'])".formatted(table)))
                .hasMessageContaining("already has");
        call("create_key_index('%s', ARRAY['id'], NULL, true)".formatted(table));
        call("drop_key_index('%s')".formatted(table));
    }

    /** Three files, each with ids from all over 1 to 30,010, and a table of one row. */
    private static String scattered() {
        String table = newName();
        outside(
                "CREATE TABLE %s WITH (partitioning = ARRAY['p']) AS SELECT id, id %% 10 g, 'a' s, id %% 3 p FROM (SELECT (a * 10000 + b) * 7919 %% 30011 id FROM UNNEST(sequence(0, 3)) x(a), UNNEST(sequence(1, 10000)) y(b) WHERE a * 10000 + b < 30011)"
                        .formatted(table),
                "CREATE TABLE one_for_%s AS SELECT 1 one".formatted(table));
        return table;
    }

    private static void call(String procedure) {
        RUNNER.execute(LAKE, "CALL system." + procedure);
    }

    private static long indexHits(String statement) {
        long before = TestLake.NODE.counters().get(Counter.INDEX_HITS);
        RUNNER.execute(SESSION, statement);
        return TestLake.NODE.counters().get(Counter.INDEX_HITS) - before;
    }

    private static TestLake.Run count(String from, String condition) {
        return TestLake.compare(SESSION, "SELECT count(*) FROM %s WHERE %s".formatted(from, condition));
    }

    private static Object found(String from, String condition) {
        TestLake.Run run = count(from, condition);
        assertThat(run.count(Counter.SKIPPED_ROWS))
                .as("%s: %s", condition, run.counts())
                .isGreaterThan(8_000);
        assertThat(run.count(Counter.INDEX_MISSES)).isZero();
        return run.value();
    }
}
