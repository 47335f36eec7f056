package io.lakecache.sql;

import java.util.Locale;

/** A word, literal or symbol. {@code text} is without its quotes. */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        WORD,
        /** In double quotes or backticks: a name or a string, by where it stands. */
        QUOTED,
        STRING,
        SYMBOL,
        /** A quote or comment that is never closed. */
        UNCLOSED,
        END
    }

    boolean is(String keywordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(keywordOrSymbol);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    String keyword() {
        return kind == Kind.WORD ? text.toUpperCase(Locale.ROOT) : "";
    }
}
