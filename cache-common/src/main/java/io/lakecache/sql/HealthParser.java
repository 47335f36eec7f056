package io.lakecache.sql;

/** Reads the statements of table health. */
record HealthParser(Tokens tokens) {
    /** After the words SHOW TABLE HEALTH. */
    Statement show() {
        tokens.expect("FOR");
        return new Statement.ShowHealth(tokens.table());
    }

    Statement.Compact compact() {
        int start = tokens.peek().start();
        tokens.expect("COMPACT", "TABLE");
        TableReference table = tokens.table();
        long score = Statement.Compact.DEFAULT_SCORE;
        if (tokens.accept("ABOVE")) {
            tokens.expect("SCORE");
            if (!tokens.peek().text().matches("\\d{1,9}")) {
                throw tokens.unexpected("a whole number from 0 to 999999999");
            }
            score = Long.parseLong(tokens.next().text());
        }
        WarmupOptions options = SelectParser.properties(tokens);
        return new Statement.Compact(
                tokens.text.substring(start, tokens.previous().end()), table, score, options);
    }
}
