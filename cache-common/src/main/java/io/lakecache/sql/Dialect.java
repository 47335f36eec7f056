package io.lakecache.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** How an engine quotes names and strings. */
public enum Dialect {
    SPARK("`"),
    TRINO("\"");

    private final String quote;

    Dialect(String quote) {
        this.quote = quote;
    }

    public String quote(List<String> name) {
        return name.stream()
                .map(part -> quote + part.replace(quote, quote + quote) + quote)
                .collect(joining("."));
    }

    /** A string literal that holds exactly this text. */
    public String literal(String text) {
        // Spark also substitutes variables, written ${name}, before it parses.
        return "'"
                + (this == TRINO
                        ? text.replace("'", "''")
                        : text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\u007B"))
                + "'";
    }
}
