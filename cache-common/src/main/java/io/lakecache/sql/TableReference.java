package io.lakecache.sql;

import java.util.List;

/** A table's name as it was written, with or without its catalog and schema. */
public record TableReference(List<String> parts, Position position) {
    public static TableReference parse(String text, Dialect dialect) {
        Tokens tokens = new Tokens(text, dialect);
        TableReference table = tokens.table();
        tokens.expectEnd();
        return table;
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
