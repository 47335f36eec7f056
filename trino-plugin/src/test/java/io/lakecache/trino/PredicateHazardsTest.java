package io.lakecache.trino;

import static io.lakecache.trino.TestLake.FILES;
import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.STOCK;
import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.createNumbers;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static io.lakecache.trino.TestLake.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.trino.TestLake.Run;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which other predicate caches gave wrong answers. {@code P} matches one row in each of ten files. */
class PredicateHazardsTest {
    private static final String P = "v % 10000 = 1";
    private static final String T = createNumbers("PARQUET", 2);

    /** Spells {@code P} in a way that no other test has cached. */
    private final String p = "(v + %d) %% 10000 = 1"
            .formatted(10_000L * Integer.parseInt(newName().substring(1)));

    @Test
    void aSubquerysContentsAreNotCached() {
        String d = newName();
        outside("CREATE TABLE %s AS SELECT BIGINT '1' k".formatted(d));
        String sql = count(T, p + " AND id IN (SELECT k FROM " + d + ")");
        assertThat(cached(sql).value()).isEqualTo(1L);
        outside("INSERT INTO %s VALUES 90001".formatted(d));
        assertThat(cached(sql).value()).isEqualTo(2L);
    }

    @Test
    void aJoinFilterIsNotCreditedToThePredicate() {
        String e = newName();
        outside("CREATE TABLE %s AS SELECT BIGINT '5001' k, 5 a, 7 b".formatted(e));
        Session waiting = with("dynamic_filtering_wait_timeout", "10s");
        assertThat(cached(
                                waiting,
                                "SELECT count(*) FROM (SELECT * FROM %s WHERE %s) JOIN %s ON id = k".formatted(T, p, e))
                        .value())
                .isEqualTo(0L);
        assertThat(cached(count(T, p)).value()).isEqualTo(10L);

        String join = " FROM (SELECT * FROM %s WHERE v %% 5000 = 1) JOIN %s ON id = k".formatted(T, e);
        assertThat(cached(waiting, "SELECT sum(a)" + join).value()).isEqualTo(5L);
        assertThat(cached(waiting, "SELECT sum(b)" + join).value()).isEqualTo(7L);
    }

    @Test
    void aSampledReadIsNotRecordedAsComplete() {
        for (String method : List.of("SYSTEM", "BERNOULLI")) {
            for (int run = 0; run < 3; run++) {
                RUNNER.execute(LAKE, count(T + " TABLESAMPLE " + method + " (10)", p));
            }
        }
        assertThat(cached(count(T, p)).value()).isEqualTo(10L);
    }

    @Test
    void rowFiltersMasksAndRightsApplyToHits() {
        Session alice = Session.builder(LAKE)
                .setIdentity(io.trino.spi.security.Identity.ofUser("alice"))
                .build();
        try {
            for (String catalog : List.of("lake", "stock")) {
                RUNNER.getAccessControl()
                        .rowFilter(
                                new QualifiedObjectName(catalog, "test", T),
                                "alice",
                                ViewExpression.builder()
                                        .expression("id > 90000")
                                        .build());
            }
            assertThat(cached(alice, count(T, p)).value()).isEqualTo(1L);
            assertThat(cached(count(T, p)).value()).isEqualTo(10L);
            assertThat(cached(alice, count(T, p)).value()).isEqualTo(1L);

            cached("SELECT max(s) FROM " + T + " WHERE " + p);
            RUNNER.getAccessControl().reset();
            for (String catalog : List.of("lake", "stock")) {
                RUNNER.getAccessControl()
                        .columnMask(
                                new QualifiedObjectName(catalog, "test", T),
                                "s",
                                "alice",
                                ViewExpression.builder().expression("NULL").build());
            }
            assertThat(cached(alice, "SELECT max(s) FROM " + T + " WHERE " + p).value())
                    .isNull();

            RUNNER.getAccessControl()
                    .deny(TestingAccessControlManager.privilege(
                            T, TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN));
            assertThatThrownBy(() -> RUNNER.execute(alice, count(T, p))).hasMessageContaining("Access Denied");
        } finally {
            RUNNER.getAccessControl().reset();
        }
    }

    @ParameterizedTest
    @CsvSource({"PARQUET, 2", "PARQUET, 3", "ORC, 2"})
    void entriesSurviveDeletesUpdatesAndTimeTravel(String format, int version) {
        String t = createNumbers(format, version);
        long before = snapshot(t);
        String top = "SELECT id FROM " + t + " WHERE " + P + " ORDER BY id LIMIT 1";
        String past = count(t + " FOR VERSION AS OF " + before, P);

        // Learnt while the row is deleted, and then asked about the time when it was not.
        outside("DELETE FROM " + t + " WHERE id = 1");
        assertThat(cached(count(t, P)).value()).isEqualTo(9L);
        assertThat(cached(top).value()).isEqualTo(10_001L);
        assertServedFromMemory(compare(past), 10);

        outside("DELETE FROM " + t + " WHERE id = 20001");
        assertServedFromMemory(compare(count(t, P)), 8);

        outside("UPDATE " + t + " SET v = 1 WHERE id = 5000", "INSERT INTO " + t + " VALUES (100001, 1, 100001, 'a')");
        Run changed = compare(count(t, P));
        assertThat(changed.value()).isEqualTo(10L);
        assertThat(changed.count(Counter.PREDICATE_MISSES))
                .as("only the two new files are scanned")
                .isEqualTo(2);
        assertServedFromMemory(compare(past), 10);

        outside("ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)".formatted(t, before));
        assertServedFromMemory(compare(count(t, P)), 10);
        assertThat(cached(top).value()).isEqualTo(1L);
    }

    @Test
    void equalityDeletesMaskCachedRows() {
        String t = createNumbers("PARQUET", 2);
        long before = snapshot(t);
        cached(count(t, P));
        EqualityDeletes.commit(t, "1, 30001, 77");
        assertThat(cached(count(t, P)).value()).isEqualTo(8L);
        assertThat(cached(count(t, "v % 10000 = 77")).value())
                .as("learnt under the deletes")
                .isEqualTo(9L);

        outside("INSERT INTO " + t + " VALUES (1, 1, 1, 'again')");
        assertThat(cached(count(t, P)).value()).isEqualTo(9L);
        EqualityDeletes.commit(t, "40001");
        assertServedFromMemory(cached(count(t, P)), 8);
        assertServedFromMemory(compare(count(t + " FOR VERSION AS OF " + before, "v % 10000 = 77")), 10);
    }

    @Test
    void workCutShortByALimitIsNotStoredAsWhole() {
        for (int run = 0; run < 3; run++) {
            RUNNER.execute(LAKE, "SELECT id FROM " + T + " WHERE " + p + " LIMIT 1");
            assertThat(RUNNER.execute(LAKE, "SELECT g, count(*) FROM " + T + " WHERE v % 7 < 7 GROUP BY g LIMIT 2")
                            .getMaterializedRows())
                    .hasSize(2)
                    .allMatch(row -> row.getField(1).equals(10_000L));
        }
        assertThat(cached(count(T, p)).value()).isEqualTo(10L);
    }

    @Test
    void offsetsDoNotShiftWithPruningOrSplitSize() {
        assertThat(cached(count(T, p + " AND id > 5000")).value()).isEqualTo(9L);
        for (Session session : List.of(
                LAKE,
                with("max_split_size", "1GB"),
                with("max_split_size", "20kB"),
                with("parquet_ignore_statistics", "true"))) {
            assertThat(cached(session, "SELECT sum(id) FROM " + T + " WHERE " + p)
                            .value())
                    .isEqualTo(450_010L);
            assertThat(cached(session, "SELECT sum(id + g + length(s)) FROM " + T + " WHERE " + p + " AND id > 5000")
                            .value())
                    .isEqualTo(450_027L);
        }
    }

    @Test
    void rowGroupsWithBloomFiltersAreToldApart() {
        String t = newName();
        Session writer = Session.builder(STOCK)
                .setCatalogSessionProperty("stock", "parquet_writer_row_group_max_row_count", "1000")
                .setCatalogSessionProperty("stock", "parquet_writer_batch_size", "1000")
                .build();
        RUNNER.execute(
                writer,
                "CREATE TABLE %s WITH (parquet_bloom_filter_columns = ARRAY['k']) AS SELECT CASE n WHEN 1 THEN 1 WHEN 2 THEN 9 WHEN 1999 THEN 2 WHEN 2000 THEN 8 END k FROM UNNEST(sequence(1, 2000)) AS x(n)"
                        .formatted(t));
        assertThat(cached(count(t, "k = 1")).value()).isEqualTo(1L);
        assertThat(cached(count(t, "k = 8")).value()).isEqualTo(1L);
    }

    @Test
    void aFileReplacedUnderTheSameNameIsReadAgain() throws IOException {
        Path imported = Files.createDirectories(FILES.resolve(newName())).resolve("000000_0");
        List<Long> lengths = new ArrayList<>();
        for (int first : new int[] {10, 11}) {
            String source = newName();
            outside("CREATE TABLE %s WITH (compression_codec = 'NONE') AS SELECT x FROM (VALUES %s, 20, 30) AS n(x)"
                    .formatted(source, first));
            Files.copy(EqualityDeletes.onlyFile(source), imported, StandardCopyOption.REPLACE_EXISTING);
            Files.setLastModifiedTime(imported, FileTime.from(Instant.now().minusSeconds(100 - first)));
            lengths.add(Files.size(imported));
            String t = newName();
            outside(
                    "CREATE TABLE " + t + " (x integer)",
                    "ALTER TABLE %s EXECUTE add_files(location => 'local:///%s', format => 'PARQUET')"
                            .formatted(t, imported.getParent().getFileName()));
            assertThat(cached("SELECT sum(x) FROM " + t + " WHERE x % 100 > 0").value())
                    .isEqualTo(50L + first);
        }
        assertThat(lengths.get(1)).isEqualTo(lengths.get(0));
    }

    @Test
    void sixteenColdReadersAgree() throws Exception {
        String sql = "SELECT sum(id) FROM " + createNumbers("PARQUET", 2) + " WHERE " + P;
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            for (Future<Object> answer : threads.invokeAll(Collections.<Callable<Object>>nCopies(
                    16, () -> RUNNER.execute(LAKE, sql).getOnlyValue()))) {
                assertThat(answer.get()).isEqualTo(450_010L);
            }
        }
        assertServedFromMemory(compare(sql), 450_010);
    }

    private static void assertServedFromMemory(Run run, long expected) {
        assertThat(run.value()).isEqualTo(expected);
        assertThat(run.count(Counter.ROW_HITS)).isPositive();
        assertThat(run.count(Counter.PREDICATE_MISSES) + run.count(Counter.ROW_PARTIAL_HITS))
                .isZero();
    }

    private static long snapshot(String table) {
        return (long) RUNNER.execute(STOCK, "SELECT snapshot_id FROM \"%s$refs\"".formatted(table))
                .getOnlyValue();
    }

    private static String count(String table, String condition) {
        return "SELECT count(*) FROM " + table + " WHERE " + condition;
    }
}
