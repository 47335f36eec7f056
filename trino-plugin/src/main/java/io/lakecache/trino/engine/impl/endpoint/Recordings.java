package io.lakecache.trino.engine.impl.endpoint;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import io.lakecache.result.ResultCache;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes the pages of running queries to their clients, and shows those that we follow to their recordings. */
final class Recordings implements AutoCloseable {
    /** Others wait for a recording, so one whose client has stopped fetching is given up. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(15);

    private static final int PAGE_OVERHEAD_BYTES = 4 << 20;
    private static final int MAX_EXPLAINED = 1_000;
    private static final Pattern QUERY_ID = Pattern.compile("/(\\d{8}_\\d{6}_\\d+_\\w+)");

    private final Coordinator coordinator;
    private final ResultCache cache;
    private final Cache<String, Recording> byQuery = Caffeine.newBuilder()
            .expireAfterAccess(IDLE_LIMIT)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .weigher((String _, Recording recording) -> (int) Math.min(Integer.MAX_VALUE, 4096 + recording.sizeBytes()))
            .evictionListener((@Nullable String _, @Nullable Recording recording, RemovalCause _) ->
                    requireNonNull(recording).close())
            .executor(Runnable::run)
            .build();
    private final Cache<String, String> explanations = Caffeine.newBuilder()
            .maximumSize(MAX_EXPLAINED)
            .executor(Runnable::run)
            .build();

    Recordings(Coordinator coordinator, ResultCache cache) {
        this.coordinator = coordinator;
        this.cache = cache;
    }

    Reply start(Call statement, Recording recording) throws IOException {
        return pass(statement, recording);
    }

    /** Starts an EXPLAIN, whose text is to begin with this line. */
    Reply explain(Call statement, String line) throws IOException {
        Reply reply = coordinator.send(statement.uncompressed());
        if (reply.status() != Reply.OK) {
            return reply;
        }
        byte[] body = reply.body().readAllBytes();
        explanations.put(Page.parse(body).id(), line);
        return reply.startingWith(body);
    }

    /** Any request about a running query. */
    Reply follow(Call call) throws IOException {
        Matcher id = QUERY_ID.matcher(call.target());
        String query = id.find() ? id.group(1) : "";
        Recording recording = byQuery.getIfPresent(query);
        String explanation = explanations.getIfPresent(query);
        if (recording != null && call.method().equals("DELETE")) {
            // After a partial cancellation, the query seems to succeed.
            recording.close();
        } else if (recording != null && call.method().equals("GET")) {
            return pass(call, recording);
        } else if (explanation != null && call.method().equals("GET")) {
            return explained(coordinator.send(call.uncompressed()), explanation);
        }
        return coordinator.send(call);
    }

    void dropIdle() {
        byQuery.cleanUp();
    }

    private Reply pass(Call call, Recording recording) throws IOException {
        boolean wanted = false;
        try {
            Reply reply = coordinator.send(call.uncompressed());
            if (reply.status() != Reply.OK) {
                return reply;
            }
            int limit = (int) cache.settings().maxBytes() + PAGE_OVERHEAD_BYTES;
            byte[] body = reply.body().readNBytes(limit);
            if (body.length == limit) {
                recording.refuse();
                return reply.startingWith(body);
            }
            Page page = Page.parse(body);
            wanted = recording.add(call.target().replaceFirst("\\?.*", ""), page);
            // Stored again, to be weighed again.
            if (wanted) {
                byQuery.put(page.id(), recording);
            } else {
                byQuery.invalidate(page.id());
            }
            return reply.startingWith(body);
        } finally {
            if (!wanted) {
                recording.close();
            }
        }
    }

    private static Reply explained(Reply reply, String line) throws IOException {
        if (reply.status() != Reply.OK) {
            return reply;
        }
        byte[] body = reply.body().readAllBytes();
        Page page = Page.parse(body);
        return reply.startingWith(
                page.rowCount() == 1 ? page.withFirstLine(line).encode() : body);
    }

    @Override
    public void close() {
        byQuery.asMap().values().forEach(Recording::close);
    }
}
