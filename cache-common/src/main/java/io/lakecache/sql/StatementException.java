package io.lakecache.sql;

/** A statement that is refused. The message is for its user. */
public final class StatementException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public StatementException(String message) {
        super(message);
    }
}
