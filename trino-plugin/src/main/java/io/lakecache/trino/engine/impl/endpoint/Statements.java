package io.lakecache.trino.engine.impl.endpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.airlift.log.Logger;
import io.lakecache.result.Flight;
import io.lakecache.result.ResultCache;
import io.lakecache.sql.StatementException;
import io.lakecache.trino.sql.NativeForms;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Decides, for each statement, between a cached result, waiting for an identical query, and running it. */
final class Statements implements AutoCloseable {

    private static final Logger AUDIT = Logger.get("io.lakecache.audit");
    private static final String WAITING = Call.STATEMENT + "/lakecache/";
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration MAX_PROBE_TIME = Duration.ofSeconds(3);
    private static final Pattern MAY_BE_QUERY = Pattern.compile(
            "(?:\\s++|--[^\\r\\n]*+|/\\*.*?\\*/)*+(?:\\(|(?:SELECT|WITH|TABLE|EXECUTE|EXPLAIN)\\b)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private final Coordinator coordinator;
    private final Analyses analyses;
    private final ResultCache cache;
    private final String catalog;
    private final Recordings recordings;

    /** By a token as hard to guess as the coordinator's own, which likewise is all that fetching a page takes. */
    private final Cache<String, Ticket> tickets = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(2))
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .weigher((String _, Ticket ticket) -> 8192 + 3 * ticket.statement().body().length)
            .executor(Runnable::run)
            .build();

    /**
     * A statement that the coordinator has authenticated and authorised.
     *
     * @param probe the last page of the query that did so
     */
    private record Ticket(Call statement, Page probe, Analyses.Keyed query) {}

    Statements(Coordinator coordinator, Analyses analyses, ResultCache cache, String catalog) {
        this.coordinator = coordinator;
        this.analyses = analyses;
        this.cache = cache;
        this.catalog = catalog;
        this.recordings = new Recordings(coordinator, cache);
    }

    Reply answer(Call call) throws IOException {
        if (call.target().startsWith(WAITING)) {
            return redeem(call);
        }
        if (!call.method().equals("POST") || !call.target().equals(Call.STATEMENT)) {
            return recordings.follow(call);
        }
        try {
            Optional<String> ours =
                    NativeForms.of(call.sql(), call.header("X-Trino-Catalog").orElse(catalog), catalog);
            if (ours.isPresent()) {
                return coordinator.send(call.posting(ours.get()));
            }
        } catch (StatementException e) {
            return Reply.json(
                    Page.failure(requireNonNull(e.getMessage()), call.origin()).encode());
        }
        boolean inTransaction = call.header("X-Trino-Transaction-Id")
                .filter(id -> !id.equalsIgnoreCase("NONE"))
                .isPresent();
        Optional<Page> probe = !inTransaction
                        && cache.settings().enabled()
                        && MAY_BE_QUERY.matcher(call.sql()).lookingAt()
                ? probe(call)
                : Optional.empty();
        return probe.isEmpty() ? coordinator.send(call) : lookUp(call, probe.get());
    }

    /**
     * Has the coordinator admit the caller, with a statement that needs no privilege, starts no task, and carries the query
     * into the history and the event listeners. Empty if that fails, and the query then fails or waits by itself.
     */
    private Optional<Page> probe(Call statement) throws IOException {
        Instant deadline = Instant.now().plus(MAX_PROBE_TIME);
        Call next = statement
                .uncompressed()
                .posting(statement
                        .sql()
                        .lines()
                        .collect(joining("\n-- ", "PREPARE lakecache_result FROM SELECT 1\n-- ", "")));
        while (true) {
            Reply reply = coordinator.send(next);
            Page page;
            try (InputStream body = reply.body()) {
                if (reply.status() != Reply.OK) {
                    return Optional.empty();
                }
                page = Page.parse(body.readAllBytes());
            }
            if (page.nextUri().isEmpty()) {
                return Optional.of(page).filter(Page::hasSucceeded);
            }
            if (Instant.now().isAfter(deadline)) {
                coordinator
                        .send(next.following("DELETE", page.nextUri().get()))
                        .body()
                        .close();
                return Optional.empty();
            }
            next = next.following("GET", page.nextUri().get());
        }
    }

    private Reply lookUp(Call statement, Page probe) throws IOException {
        Analyses.Outcome outcome = analyses.analyse(probe.id(), statement.sql(), cache.settings());
        if (outcome.explain()) {
            return recordings.explain(
                    statement,
                    "Lakecache result: "
                            + (outcome.keyed() == null
                                    ? "not cached, because " + outcome.refusal()
                                    : cache.peek(outcome.keyed().key(), Recording.FORMAT) == null ? "miss" : "hit"));
        }
        if (outcome.keyed() == null) {
            cache.refusals().ofResult(List.of(), outcome.refusal(), probe.id());
            return coordinator.send(statement);
        }
        Ticket ticket = new Ticket(statement, probe, outcome.keyed());
        // Some clients read no rows from the first answer, so a hit is served from the second.
        return cache.peek(ticket.query().key(), Recording.FORMAT) != null
                ? defer(ticket, UUID.randomUUID().toString())
                : proceed(ticket, UUID.randomUUID().toString(), Duration.ZERO);
    }

    private Reply redeem(Call call) throws IOException {
        String token = call.target().substring(WAITING.length()).replaceFirst("\\?.*", "");
        Ticket ticket = tickets.getIfPresent(token);
        if (ticket == null) {
            return Reply.text(HttpServletResponse.SC_NOT_FOUND, "Query not found");
        }
        if (call.method().equals("DELETE")) {
            tickets.invalidate(token);
        }
        return call.method().equals("GET")
                ? proceed(ticket, token, POLL)
                : Reply.text(HttpServletResponse.SC_NO_CONTENT, "");
    }

    private Reply proceed(Ticket ticket, String token, Duration patience) throws IOException {
        Analyses.Keyed query = ticket.query();
        return switch (cache.begin(query.key(), Recording.Result.class)) {
            case ResultCache.Turn.Hit<Recording.Result> hit -> {
                AUDIT.info(
                        "Cached result for query %s of %s, from %s",
                        ticket.probe().id(), query.user(), query.tables());
                yield Reply.json(ticket.probe().serving(hit.value()).encode());
            }
            case ResultCache.Turn.Lead<Recording.Result> lead ->
                recordings.start(ticket.statement(), new Recording(cache, query, lead.flight()));
            case ResultCache.Turn.Follow<Recording.Result> follow ->
                hasEnded(follow.flight(), patience) && !patience.isZero()
                        ? proceed(ticket, token, Duration.ZERO)
                        : defer(ticket, token);
        };
    }

    private boolean hasEnded(Flight flight, Duration patience) throws InterruptedIOException {
        recordings.dropIdle();
        try {
            return flight.await(patience);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** The coordinator's own URI says how the client reaches us, behind a load balancer too. */
    private Reply defer(Ticket ticket, String token) throws IOException {
        tickets.put(token, ticket);
        return Reply.json(ticket.probe()
                .waiting(URI.create(ticket.probe().fields().path("infoUri").asText())
                        .resolve(WAITING + token)
                        .toString())
                .encode());
    }

    @Override
    public void close() {
        recordings.close();
    }
}
