package io.lakecache.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.health.HealthSettings;
import io.lakecache.health.StoredFile;
import io.lakecache.key.Fingerprint;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.StatementParser;
import io.lakecache.sql.TablePattern;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WarmupServiceTest {
    private static final String EVERY_MINUTE =
            "SUBMIT TASK t SCHEDULE EVERY(INTERVAL 1 MINUTE) AS CACHE SELECT * FROM a WHERE s = 'secret'";

    @TempDir
    Path state;

    private final FakeEngine engine = new FakeEngine();
    private final List<WarmupService> services = new ArrayList<>();

    @AfterEach
    void stop() {
        services.forEach(WarmupService::close);
    }

    @Test
    void aTaskSurvivesARestartAndMissedRunsCollapse() throws Exception {
        WarmupService first = service("default", "");
        run(first, "alice", EVERY_MINUTE);
        settle(first);
        settle(first);
        assertThat(engine.warmed).containsExactly("alice a");
        first.close();

        engine.advance(Duration.ofMinutes(10).plusSeconds(30));
        WarmupService second = service("default", "");
        settle(second);
        settle(second);
        assertThat(column(second, Shape.TASK_RUNS, "STATE")).containsExactly("SUCCESS", "SUCCESS");
        assertThatThrownBy(() -> run(second, "bob", EVERY_MINUTE.replace("TASK t", "TASK T")))
                .hasMessage("line 1:13: A task named T already exists");
    }

    @Test
    void aDailyTaskKeepsItsHourWhenTheClocksChange() throws Exception {
        WarmupService service = service("default", "");
        run(
                service,
                "alice",
                "SUBMIT TASK bi SCHEDULE START('2024-02-03 07:00:00') EVERY(INTERVAL 1 DAY) AS CACHE SELECT * FROM a");
        for (int hour = 0; hour < 48; hour++) {
            settle(service);
            engine.advance(Duration.ofHours(1));
        }
        assertThat(column(service, Shape.TASK_RUNS, "CREATE_TIME"))
                .containsExactly(Instant.parse("2027-03-28T05:00:00Z"), Instant.parse("2027-03-27T06:00:00Z"));
        assertThat(column(service, Shape.TASKS, "SCHEDULE"))
                .containsExactly("PERIODICAL START(2024-02-03T07:00) EVERY(1 DAYS)");
    }

    @Test
    void aTaskNeverOverlapsItselfAndPassesOnWhenItsProcessDies() throws Exception {
        WarmupService first = service("default", "");
        WarmupService second = service("default", "");
        Semaphore started = new Semaphore(0);
        engine.duringWarmUp = () -> {
            started.release();
            return new CountDownLatch(1).await(1, TimeUnit.MINUTES);
        };
        run(first, "alice", EVERY_MINUTE);
        for (int i = 0; i < 20; i++) {
            first.tick();
            second.tick();
            engine.advance(Duration.ofSeconds(10));
        }
        started.acquire();
        assertThat(column(second, Shape.TASK_RUNS, "STATE")).containsExactly("RUNNING");

        engine.advance(RunLog.LEASE);
        engine.duringWarmUp = () -> "";
        settle(second);
        assertThat(column(second, Shape.TASK_RUNS, "STATE")).containsExactly("SUCCESS", "FAILED");
    }

    @Test
    void failuresAreRecordedInABoundedHistoryAndTheScheduleGoesOn() throws Exception {
        WarmupService service = service("default", "");
        run(service, "alice", EVERY_MINUTE);
        engine.versions.remove("sales.a");
        for (int i = 0; i < RunLog.MAX_RUNS_OF_A_TASK + 5; i++) {
            settle(service);
            engine.advance(Duration.ofMinutes(1));
        }
        engine.versions.put("sales.a", "2");
        settle(service);
        assertThat(column(service, Shape.TASK_RUNS, "ERROR_MESSAGE"))
                .hasSize(RunLog.MAX_RUNS_OF_A_TASK)
                .startsWith(null, "No table a");
    }

    @Test
    void droppingATaskCancelsItsRun() throws Exception {
        WarmupService service = service("default", "");
        engine.duringWarmUp = () -> new CountDownLatch(1).await(1, TimeUnit.MINUTES);
        run(service, "alice", EVERY_MINUTE);
        service.tick();
        assertThat(service.table(Shape.TASKS, "bob").toString() + service.table(Shape.TASK_RUNS, "bob"))
                .contains("RUNNING")
                .doesNotContain("secret");
        assertThatThrownBy(() -> run(service, "bob", "DROP TASK t")).hasMessageContaining("Access denied");
        run(service, "root", "DROP TASK t");
        run(service, "bob", "DROP TASK IF EXISTS t");
        settle(service);
        assertThat(column(service, Shape.TASK_RUNS, "ERROR_MESSAGE")).containsExactly("The task was dropped");
        assertThatThrownBy(() -> run(service, "alice", "DROP TASK t"))
                .hasMessage("line 1:11: There is no task named t");
    }

    @Test
    void preloadingFollowsCommitsTablesNodesAndClearing() throws Exception {
        WarmupService service = service("default", "other.c");
        assertThat(poll(service)).containsExactly("service c");
        assertThatThrownBy(() -> run(service, "bob", "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES='sales.*'"))
                .hasMessageContaining("Access denied");
        assertThatThrownBy(() -> run(service, "root", "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES='sales.typo'"))
                .hasMessageContaining("unknown table: lake.sales.typo");
        run(service, "root", "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES='sales.*'");
        assertThat(poll(service)).containsExactly("root a", "root b");
        assertThat(poll(service)).isEmpty();

        engine.versions.putAll(Map.of("sales.b", "2", "sales.new", "1"));
        assertThat(column(service, Shape.PRELOAD_STATUS, "state")).containsExactly("LOADED", "PENDING", "PENDING");
        assertThat(poll(service)).containsExactly("root b", "root new");
        engine.nodes.add("two");
        assertThat(poll(service)).hasSize(3);
        run(service, "root", "CLEAR LAKECACHE");
        assertThat(poll(service)).hasSize(3);

        assertThat(poll(service("default", "other.c"))).as("after a restart").hasSize(3);
        assertThat(poll(service("default", "sales.a")))
                .as("with a new configuration")
                .containsExactly("service a");
    }

    @Test
    void clustersAreToldApartByName() throws Exception {
        WarmupService etl = service("etl", "");
        WarmupService bi = service("BI", "other.c");
        poll(bi);
        run(etl, "root", "ALTER VCLUSTER bi SET PRELOAD_TABLES='sales.a'");
        assertThat(poll(etl)).isEmpty();
        assertThat(poll(bi)).containsExactly("root a");
        assertThat(run(etl, "bob", "SHOW VCLUSTER bi PRELOAD CACHED STATUS"))
                .singleElement()
                .asString()
                .contains("bi, lake, sales, a, null, LOADED");
        assertThatThrownBy(() -> run(etl, "bob", "SHOW VCLUSTER `../bi` PRELOAD CACHED STATUS"))
                .hasMessageStartingWith("line 1:15: Unknown cluster ../bi");
    }

    @Test
    void theMostSpecificRuleDecides() {
        WarmupService service = service("default", "");
        run(service, "root", "CREATE CACHE RULE DENY sales.*");
        run(service, "root", "create cache rule allow 'Sales.B'");
        assertThat(Stream.of("sales.a", "sales.b", "other.c")
                        .map(name -> service.allows(List.of(("lake." + name).split("\\.")))))
                .containsExactly(false, true, true);
        assertThatThrownBy(() -> run(service, "bob", "CACHE SELECT * FROM a"))
                .hasMessage("line 1:21: A cache rule denies caching lake.sales.a");
        run(service, "root", "DROP CACHE RULE sales.*");
        assertThat(run(service, "bob", "SHOW CACHE RULES")).containsExactly(Row.of("Sales.B", "ALLOW", "statement"));
    }

    @Test
    void hotFiltersAreLearntAfterACommitWithinTheBudget() throws Exception {
        WarmupService service = service("default", "");
        Map.of("hottest", 9, "hot", 3, "cold", 2)
                .forEach((name, runs) -> IntStream.range(0, runs)
                        .forEach(run -> service.noteFilter(
                                List.of("lake", "sales", "a"),
                                Fingerprint.of(name).build(),
                                () -> new HotFilter(engine.session("alice").owner(), "1", (session, warming) -> {
                                    engine.warmed.add(session.owner().user() + " " + name);
                                    engine.advance(Duration.ofMinutes(2));
                                }))));
        assertThat(poll(service)).isEmpty();
        engine.versions.put("sales.a", "2");
        assertThat(poll(service)).containsExactly("alice hottest");
        assertThat(poll(service)).as("the time is spent").isEmpty();
        engine.advance(Duration.ofMinutes(10));
        assertThat(poll(service)).containsExactly("alice hot");
    }

    @Test
    void aTaskCompactsThePartitionsAboveItsScoreAndWarmsTheirNewFiles() throws Exception {
        for (String name : List.of("a1", "a2", "a3", "b1", "b2")) {
            engine.files.add(new StoredFile(name, 1, new StoredFile.Partition(name.substring(0, 1), ""), Set.of()));
        }
        WarmupService service = service("default", "");
        run(
                service,
                "alice",
                "submit task tidy schedule every(interval 1 hour) as compact table a above score 2 properties(parallelism = 3)");

        settle(service);
        engine.advance(Duration.ofHours(1));
        settle(service);

        assertThat(column(service, Shape.TASK_RUNS, "STATE")).containsExactly("SUCCESS", "SUCCESS");
        assertThat(engine.files).extracting(StoredFile::location).containsExactly("b1", "b2", "a by alice on 3");
        assertThat(engine.warmed).containsExactly("FETCH [a by alice on 3]");
    }

    /** The first format, as a release wrote it. */
    @Test
    void storedDefinitionsOpen() throws Exception {
        String owner =
                "{\"user\":\"alice\",\"catalog\":\"lake\",\"namespace\":[\"sales\"],\"timeZone\":\"UTC\",\"context\":{}}";
        Files.writeString(
                Files.createDirectories(state.resolve("default/fake/definitions"))
                        .resolve("000000000000000007.json"),
                """
            {"format":1,"value":{
             "tasks":[{"id":"1","name":"t","createdMillis":0,"owner":%1$s,"definition":"CACHE SELECT * FROM a","properties":{"ttl":"1h"},
                       "schedule":{"startMillis":0,"zone":"UTC","every":5,"unit":"MINUTES"}}],
             "preload":{"tables":[{"parts":["sales","b"]}],"owner":%1$s,"replaced":[]},
             "rules":[{"pattern":{"parts":["other","*"]},"allow":false}]}}""".formatted(owner));
        WarmupService service = service("default", "");
        settle(service);
        assertThat(engine.warmed).containsExactlyInAnyOrder("alice a", "alice b");
        assertThat(service.allows(List.of("lake", "other", "c"))).isFalse();
    }

    private WarmupService service(String cluster, String preload) {
        WarmupService service = new WarmupService(
                new WarmupSettings(
                        state.toString(),
                        cluster,
                        Set.of("root", "alice"),
                        TablePattern.parseList(preload),
                        List.of(),
                        List.of(),
                        Duration.ofSeconds(5),
                        1 << 20,
                        0.1,
                        "",
                        HealthSettings.DEFAULT),
                engine,
                engine);
        services.add(service);
        return service;
    }

    private List<Row> run(WarmupService service, String user, String statement) {
        return service.execute(StatementParser.parse(statement, Dialect.SPARK).orElseThrow(), engine.session(user));
    }

    /** Starts what is due, and waits until its end is recorded. */
    private static void settle(WarmupService service) throws Exception {
        do {
            service.tick();
            Thread.yield();
        } while (column(service, Shape.TASK_RUNS, "STATE").contains("RUNNING"));
    }

    /** Returns what the next poll warms. */
    private List<String> poll(WarmupService service) throws Exception {
        engine.warmed.clear();
        engine.advance(Duration.ofSeconds(5));
        service.tick();
        return List.copyOf(engine.warmed);
    }

    private static List<Object> column(WarmupService service, Shape shape, String name) {
        int index = shape.columns().stream().map(Shape.Column::name).toList().indexOf(name);
        return service.table(shape, "alice").stream()
                .map(row -> row.values().get(index))
                .toList();
    }
}
