package io.lakecache.result;

/** Says why a query's result cannot be cached. The query then runs as it would without us. */
public final class UncacheableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason completes "not cached, because". */
    public UncacheableException(String reason) {
        super(reason, null, false, false);
    }
}
