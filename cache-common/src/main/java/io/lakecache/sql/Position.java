package io.lakecache.sql;

/** A place in a statement, counted from 1. */
public record Position(int line, int column) {
    /** For what did not come from a statement's text. */
    public static final Position NONE = new Position(0, 0);

    static Position of(String text, int offset) {
        return new Position(
                1
                        + (int) text.chars()
                                .limit(offset)
                                .filter(character -> character == '\n')
                                .count(),
                offset - text.lastIndexOf('\n', offset - 1));
    }

    public StatementException error(String problem) {
        return new StatementException(line == 0 ? problem : "line %s:%s: %s".formatted(line, column, problem));
    }
}
