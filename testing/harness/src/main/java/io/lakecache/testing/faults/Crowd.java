package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Three clients, a warm-up and a writer, at work until they are closed. A wrong answer stops the suite. */
final class Crowd implements AutoCloseable {
    private static final int CLIENTS = 3;
    private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(10);
    private static final List<String> WARM_UPS = List.of(
            "CACHE SELECT * FROM " + Events.LAKE, "CACHE SELECT id, s FROM " + Events.LAKE + " WHERE s LIKE '%001%'");

    private final Cluster cluster;
    private final Events events;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final AtomicInteger queries = new AtomicInteger();
    private final AtomicInteger warmUps = new AtomicInteger();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<Void>> threads;

    /** The clients rest for {@code pause} after each round. */
    Crowd(Cluster cluster, Events events, long seed, Duration pause) {
        this.cluster = cluster;
        this.events = events;
        Random random = new Random(seed);
        this.threads = List.of(repeat(pause, () -> round(random)), repeat(BETWEEN_COMMITS, events::change));
    }

    /** Those whose answers were compared. */
    int queries() {
        return queries.get();
    }

    int warmUps() {
        return warmUps.get();
    }

    /** Of queries and warm-ups. */
    List<String> failures() {
        return List.copyOf(failures);
    }

    /** Throws what has stopped a client or the writer. */
    void check() {
        if (threads.stream().anyMatch(CompletableFuture::isDone)) {
            close();
        }
    }

    /** Waits until this many more queries have been answered. */
    void awaitQueries(int count) throws InterruptedException {
        int wanted = queries() + count;
        Patience.await(count + " queries", () -> {
            check();
            return queries() >= wanted;
        });
    }

    @Override
    public void close() {
        if (closed.getCount() > 0) {
            closed.countDown();
            threads.forEach(CompletableFuture::join);
        }
    }

    private void round(Random random) {
        List<String> asked =
                Stream.generate(() -> Events.query(random)).limit(CLIENTS).toList();
        List<String> statements = new ArrayList<>(
                asked.stream().map(query -> query.replace("$t", Events.LAKE)).toList());
        if (random.nextBoolean()) {
            statements.add(WARM_UPS.get(random.nextInt(WARM_UPS.size())));
        }
        int version = events.version();
        List<Answer> answers = cluster.together(statements);
        for (int client = 0; client < answers.size(); client++) {
            Answer answer = answers.get(client);
            if (answer.error() != null) {
                failures.add("%.600s in: %s".formatted(answer.error(), statements.get(client)));
                System.err.println(failures.getLast());
            } else if (client < CLIENTS && !events.isRight(asked.get(client), version, answer)) {
                throw new SandboxException(
                        "No snapshot gives %.500s for: %s".formatted(answer.rows(), statements.get(client)));
            } else {
                (client < CLIENTS ? queries : warmUps).incrementAndGet();
            }
        }
    }

    private CompletableFuture<Void> repeat(Duration pause, Runnable step) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                            step.run();
                        }
                    } catch (InterruptedException _) {
                        Thread.currentThread().interrupt();
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
