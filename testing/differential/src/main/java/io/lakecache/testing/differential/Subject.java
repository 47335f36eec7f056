package io.lakecache.testing.differential;

/** An engine under test, with an Iceberg catalog. */
public interface Subject {
    /** How the engine spells what the two do not share. */
    enum Phrase {
        /** Takes a name and a query. Deletes are merged on read. */
        CREATE,
        /** Takes a count, and gives the numbers from 1 as {@code n}. */
        NUMBERS,
        TEXT_TYPE,
        /** Takes seconds since the epoch. */
        INSTANT,
        /** Takes a value for the field {@code x}. */
        STRUCT,
        /** Takes two values. */
        NOT_DISTINCT,
        /** Takes a table and a column. */
        WIDEN,
        /** Takes a table. */
        SNAPSHOT,
        /** Takes a table and a snapshot. */
        ROLL_BACK,
        /** Takes a table. */
        COMPACT
    }

    /** A format string. */
    String spell(Phrase phrase);

    String newTableName();

    /** Runs a statement. Returns its first value, if it has one. */
    String execute(String statement);

    /** Runs a query with and without the caches, and throws if the answers differ. Returns whether it hit them. */
    boolean compare(String query, String timeZone);
}
