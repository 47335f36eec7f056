package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Trino, whose stock connector has no cache at all. */
final class TrinoUnderTest implements Cluster {
    private final Sandbox sandbox;
    private final Sandbox.Options options;
    private final SqlSession lake;
    private final SqlSession stock;
    private int kills;

    TrinoUnderTest(Sandbox sandbox, int workers, Map<String, String> settings)
            throws IOException, InterruptedException {
        Map<String, String> properties = new HashMap<>();
        settings.forEach((key, value) -> properties.put("lakecache." + key, value));
        // Trino's own record of each query, and the code that it generated for it, would hide a leak.
        Map<String, String> server = new HashMap<>(Map.of(
                "query.min-expire-age", "5s", "task.info.max-age", "30s", "compiler.expression-cache-size", "100"));
        server.putAll(
                workers == 0
                        ? Map.of("catalog.management", "dynamic")
                        : Map.of(
                                "retry-policy", "TASK",
                                "query.remote-task.max-error-duration", "5s",
                                "retry-initial-delay", "1s",
                                "task-retry-attempts-per-task", "10",
                                "fault-tolerant-execution-task-memory", "64MB",
                                "fault-tolerant-execution-max-partition-count", "2",
                                "fault-tolerant-execution-min-partition-count", "2",
                                "fault-tolerant-execution-min-partition-count-for-write", "2"));
        this.sandbox = sandbox;
        this.options = new Sandbox.Options(workers, properties, server);
        sandbox.start(options);
        this.lake = sandbox.trinoEndpoint();
        this.stock = sandbox.trino();
    }

    Sandbox.Options options() {
        return options;
    }

    @Override
    public Dialect dialect() {
        return Dialect.TRINO;
    }

    @Override
    public SqlSession lake() {
        return lake;
    }

    @Override
    public SqlSession stock() {
        return stock;
    }

    @Override
    public String stockCatalog() {
        return "uncached";
    }

    /** Every second query goes through the endpoint, and so to the result cache. */
    @Override
    public List<Answer> together(List<String> statements) {
        List<CompletableFuture<Answer>> answers = IntStream.range(0, statements.size())
                .mapToObj(client -> CompletableFuture.supplyAsync(
                        () -> run(
                                statements.get(client),
                                client % 2 == 0 || !statements.get(client).startsWith("SELECT")),
                        Thread::startVirtualThread))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public void killWorker() throws IOException, InterruptedException {
        int worker = 1 + kills++ % options.workers();
        sandbox.killWorker(worker);
        sandbox.startWorker(worker, options);
    }

    @Override
    public long pid() throws IOException {
        return sandbox.coordinatorPid();
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        sandbox.stopTrino();
        sandbox.start(options);
    }

    @Override
    public void close() {
        lake.close();
        stock.close();
    }

    private Answer run(String statement, boolean endpoint) {
        try (SqlSession session = endpoint ? sandbox.trinoEndpoint() : sandbox.trino()) {
            return session.execute(statement);
        }
    }
}
