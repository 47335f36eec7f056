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
}
