package io.lakecache.trino.engine.impl.endpoint;

import io.lakecache.key.Fingerprint;
import io.lakecache.result.Flight;
import io.lakecache.result.ResultCache;
import java.net.URI;
import java.util.function.Predicate;

/** Gathers the pages of a query as its client fetches them. Nothing is stored unless the client reaches a successful end. */
final class Recording implements AutoCloseable {
    /** The JSON texts of a whole result. */
    record Result(String columns, String rows, String warnings) {}

    private final ResultCache cache;
    private final Fingerprint key;
    private final Flight flight;
    private final Predicate<String> isOfKey;
    private final StringBuilder rows = new StringBuilder();
    private String columns = "";
    private long rowCount;
    private String expectedPath = Call.STATEMENT;
    private boolean open = true;

    /** {@code isOfKey} takes the id of the finished query, and says whether it read what the key names. */
    Recording(ResultCache cache, Fingerprint key, Flight flight, Predicate<String> isOfKey) {
        this.cache = cache;
        this.key = key;
        this.flight = flight;
        this.isOfKey = isOfKey;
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
            if (page.hasSucceeded() && !columns.isEmpty() && isOfKey.test(page.id())) {
                cache.put(
                        key,
                        new Result(
                                columns,
                                rows.toString(),
                                page.fields().has("warnings")
                                        ? page.fields().path("warnings").toString()
                                        : "[]"),
                        bytes,
                        flight);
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
        cache.refuse(key);
        close();
    }

    @Override
    public synchronized void close() {
        open = false;
        flight.close();
    }
}
