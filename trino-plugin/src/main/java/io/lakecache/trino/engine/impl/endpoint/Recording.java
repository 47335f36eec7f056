package io.lakecache.trino.engine.impl.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakecache.result.Flight;
import io.lakecache.result.ResultCache;
import io.lakecache.result.ResultFormat;
import java.net.URI;

/** Gathers the pages of a query as its client fetches them. Nothing is stored unless the client reaches a successful end. */
final class Recording implements AutoCloseable {
    /** The JSON texts of a whole result. */
    record Result(String columns, String rows, String warnings) {}

    /** JSON has no raw zero. */
    static final ResultFormat<Result> FORMAT = new ResultFormat<>(
            Result.class,
            result -> String.join("\0", result.columns(), result.rows(), result.warnings())
                    .getBytes(UTF_8),
            bytes -> {
                String[] texts = UTF_8.decode(bytes).toString().split("\0", -1);
                return new Result(texts[0], texts[1], texts[2]);
            });

    private final ResultCache cache;
    private final Analyses.Keyed query;
    private final Flight flight;
    private final StringBuilder rows = new StringBuilder();
    private String columns = "";
    private long rowCount;
    private String expectedPath = Call.STATEMENT;
    private boolean open = true;

    Recording(ResultCache cache, Analyses.Keyed query, Flight flight) {
        this.cache = cache;
        this.query = query;
        this.flight = flight;
    }

    /** Returns whether more pages are wanted. A page that the client asks for again is ignored. */
    synchronized boolean add(String path, Page page) {
        if (!open || !path.equals(expectedPath)) {
            return open;
        }
        rows.append(rows.isEmpty() || page.rowCount() <= 0 ? "" : ",").append(page.rowCount() > 0 ? page.rows() : "");
        rowCount += page.rowCount();
        columns = page.fields().hasNonNull("columns")
                ? page.fields().path("columns").toString()
                : columns;
        long bytes = 2L * (rows.length() + columns.length());
        if (page.rowCount() < 0 || !cache.fits(rowCount, bytes / 2)) {
            refuse();
        } else if (page.nextUri().isPresent()) {
            expectedPath = URI.create(page.nextUri().get()).getRawPath();
        } else {
            if (page.hasSucceeded() && !columns.isEmpty() && query.isReadBy().test(page.id())) {
                cache.put(
                        query.key(),
                        new Result(
                                columns,
                                rows.toString(),
                                page.fields().has("warnings")
                                        ? page.fields().path("warnings").toString()
                                        : "[]"),
                        FORMAT,
                        bytes,
                        flight,
                        query::decrypted);
            }
            close();
        }
        return open;
    }

    synchronized long sizeBytes() {
        return 2L * rows.length();
    }

    /** The result is too large. */
    synchronized void refuse() {
        cache.refuse(query.key(), query.tables());
        close();
    }

    @Override
    public synchronized void close() {
        open = false;
        flight.close();
    }
}
