package io.lakecache.trino;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.trino.Session;
import io.trino.plugin.hive.HivePlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.AbstractTestDynamicRowFiltering;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.testing.ResultWithQueryId;
import io.trino.testing.TestingSession;
import io.trino.testing.TestingTrinoClient;
import io.trino.tpch.TpchTable;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs one of Trino's own suites on a Lakecache catalog that caches all it can, with each query run twice. A test that
 * fails is run again on the stock connector, and is skipped only if it fails there too.
 */
final class Suites
        implements org.junit.jupiter.api.extension.TestExecutionExceptionHandler,
                InvocationInterceptor,
                AfterAllCallback {
    private static final Pattern QUERY = Pattern.compile("\\s*\\(*\\s*(SELECT|WITH)\\b", Pattern.CASE_INSENSITIVE);
    private static final ScopedValue<Boolean> STOCK = ScopedValue.newInstance();

    private Object stockSuite;

    /** {@code connector} is the stock connector's name. */
    static QueryRunner runner(String connector) throws Exception {
        return runner(connector, 1, Map.of());
    }

    static QueryRunner runner(String connector, int workers, Map<String, String> extra) throws Exception {
        boolean stock = STOCK.isBound();
        Path home = Files.createDirectories(
                Path.of("target", "suite-" + UUID.randomUUID()).toAbsolutePath());
        Path files = Files.createDirectories(home.resolve("files"));
        QueryRunner runner = DistributedQueryRunner.builder(TestingSession.testSessionBuilder()
                        .setCatalog(connector)
                        .setSchema("tpch")
                        .build())
                .setWorkerCount(workers)
                .setTestingTrinoClientFactory((server, session) -> new RepeatingClient(server, session, files))
                .build();
        runner.installPlugin(new TpchPlugin());
        runner.installPlugin(connector.equals("hive") ? new HivePlugin() : new IcebergPlugin());
        runner.installPlugin(new LakecachePlugin("IcebergPlugin", "HivePlugin"));
        runner.createCatalog("tpch", "tpch");
        Map<String, String> properties = new HashMap<>(Map.of(
                connector.equals("hive") ? "hive.metastore" : "iceberg.catalog.type",
                connector.equals("hive") ? "file" : "testing_file_metastore",
                "hive.metastore.catalog.dir",
                "local:///",
                "fs.local.enabled",
                "true",
                "local.location",
                files.toString()));
        if (!stock) {
            properties.putAll(Map.of(
                    "lakecache.directories",
                    home.resolve("cache").toString(),
                    "lakecache.state-location",
                    home.resolve("state").toString(),
                    "lakecache.predicate-cache.min-runs",
                    "1",
                    "lakecache.predicate-cache.max-selectivity",
                    "1"));
        }
        properties.putAll(Maps.filterKeys(extra, key -> !(stock && key.startsWith("lakecache."))));
        runner.createCatalog(connector, (stock ? "" : "lakecache_") + connector, properties);
        runner.execute("CREATE SCHEMA tpch");
        QueryAssertions.copyTpchTables(runner, "tpch", "tiny", TpchTable.getTables());
        return runner;
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        // Whether a dynamic filter has taken a whole millisecond, as some tests want, depends on how warm the JVM is.
        int attempts = String.valueOf(failure.getMessage()).matches("(?s).*0S\\s+to be greater than:\\s+0S.*") ? 30 : 1;
        if (!(failure instanceof org.opentest4j.TestAbortedException)
                && IntStream.range(0, attempts)
                        .anyMatch(_ -> failsOnStock(context.getRequiredTestClass(), context.getRequiredTestMethod()))) {
            Assumptions.abort("The stock connector fails too: " + failure.getMessage());
        }
        throw failure;
    }

    /** Before the suite closes its server, requires that the caches were hit, if it lets them learn. */
    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> close, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        Object hits = null;
        if (method.getExecutable().getDeclaringClass() == AbstractTestQueryFramework.class
                && !(context.getRequiredTestInstance() instanceof AbstractTestDynamicRowFiltering)) {
            Method runner = ReflectionSupport.findMethod(AbstractTestQueryFramework.class, "getQueryRunner")
                    .orElseThrow();
            hits = ((QueryRunner) ReflectionSupport.invokeMethod(runner, context.getRequiredTestInstance()))
                    .execute("SELECT max(value) FROM system.cache_statistics WHERE name = 'rowCache.hits'")
                    .getOnlyValue();
        }
        close.proceed();
        assertThat(hits).isNotEqualTo(0L);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (stockSuite != null) {
            run(stockSuite, AfterAll.class, HierarchyTraversalMode.BOTTOM_UP);
        }
    }

    private synchronized boolean failsOnStock(Class<?> suite, Method test) {
        if (stockSuite == null) {
            Object started = ReflectionSupport.newInstance(suite, new TrinoSuitesTest());
            ScopedValue.where(STOCK, true).run(() -> run(started, BeforeAll.class, HierarchyTraversalMode.TOP_DOWN));
            stockSuite = started;
        }
        return org.assertj.core.api.Assertions.catchThrowable(() -> ReflectionSupport.invokeMethod(test, stockSuite))
                != null;
    }

    private static void run(
            Object suite, Class<? extends java.lang.annotation.Annotation> phase, HierarchyTraversalMode order) {
        AnnotationSupport.findAnnotatedMethods(suite.getClass(), phase, order)
                .forEach(method -> ReflectionSupport.invokeMethod(method, suite));
    }

    /** Gives a suite the second answer to each query. */
    private static final class RepeatingClient extends TestingTrinoClient {
        private final Path files;

        RepeatingClient(TestingTrinoServer server, Session session, Path files) {
            super(server, session);
            this.files = files;
        }

        @Override
        public ResultWithQueryId<MaterializedResult> execute(Session session, String sql) {
            if (QUERY.matcher(sql).lookingAt()) {
                super.execute(session, sql);
                return super.execute(session, sql);
            }
            ResultWithQueryId<MaterializedResult> result = super.execute(session, sql);
            // A Hive table's files are not cached in their first seconds.
            if (session.getCatalog().equals(Optional.of("hive"))
                    && result.getResult().getUpdateCount().isPresent()) {
                FileAges.age(files, Duration.ofMinutes(1));
            }
            return result;
        }
    }
}
