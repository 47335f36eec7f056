package io.lakecache.sql;

import static java.util.Objects.requireNonNull;

import io.lakecache.sql.Statement.CacheSelect;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Reads a CACHE SELECT far enough to know that it is a plain scan of one table. The engine reads its condition. */
final class SelectParser {
    private static final Set<String> BEFORE_BY = Set.of("ORDER", "GROUP", "SORT", "CLUSTER", "DISTRIBUTE");
    private static final Set<String> CLAUSES = Set.of(
            "LIMIT",
            "OFFSET",
            "FETCH",
            "HAVING",
            "JOIN",
            "UNION",
            "INTERSECT",
            "EXCEPT",
            "MINUS",
            "TABLESAMPLE",
            "LATERAL",
            "WINDOW",
            "PIVOT",
            "UNPIVOT",
            "MATCH_RECOGNIZE");

    /** What follows these is a value, so a column may be called {@code offset} or {@code limit}. */
    private static final Set<String> BEFORE_VALUE =
            Set.of("WHERE", "AND", "OR", "NOT", "BETWEEN", "LIKE", "CASE", "WHEN", "THEN", "ELSE", "FROM", "DIV");

    private final Tokens tokens;

    SelectParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The word CACHE may be left out. */
    CacheSelect parse() {
        int definitionStart = tokens.peek().start();
        tokens.accept("CACHE");
        int queryStart = tokens.peek().start();
        tokens.expect("SELECT");
        if (tokens.at("DISTINCT")) {
            throw unsupported("DISTINCT");
        }
        do {
            column();
        } while (tokens.accept(","));
        if (!tokens.accept("FROM")) {
            throw tokens.unexpected("a comma or FROM, since CACHE SELECT takes only * or the names of columns");
        }
        if (tokens.at("(")) {
            throw unsupported("subqueries");
        }
        TableReference table = tokens.table();
        skipCondition();
        String query = tokens.text.substring(0, queryStart).replaceAll("[^\n]", " ")
                + tokens.text.substring(queryStart, tokens.previous().end());
        WarmupOptions options = properties(tokens);
        return new CacheSelect(
                tokens.text.substring(definitionStart, tokens.previous().end()), query, table, options);
    }

    static WarmupOptions properties(Tokens tokens) {
        AtomicReference<WarmupOptions> options = new AtomicReference<>(WarmupOptions.NONE);
        tokens.properties((key, value) ->
                options.updateAndGet(before -> tokens.located(key, () -> before.with(key.text(), value))));
        return requireNonNull(options.get());
    }

    private void column() {
        if (tokens.at("FROM")) {
            throw tokens.unexpected("* or the name of a column");
        }
        do {
            if (tokens.accept("*")) {
                return;
            }
            tokens.name("* or the name of a column");
        } while (tokens.accept("."));
    }

    /** Passes over an alias, a version and the WHERE clause. */
    private void skipCondition() {
        int depth = 0;
        while (!tokens.atEnd() && !(depth == 0 && tokens.at("PROPERTIES", "("))) {
            String keyword = tokens.peek().keyword();
            if (keyword.equals("SELECT") && !tokens.previous().is(".")) {
                throw unsupported("subqueries");
            }
            if (depth == 0) {
                if (BEFORE_BY.contains(keyword) && tokens.peek(1).is("BY")) {
                    throw unsupported(keyword + " BY");
                } else if (CLAUSES.contains(keyword) && endsValue(tokens.previous())) {
                    throw unsupported(keyword.equals("JOIN") ? "joins (JOIN)" : keyword);
                } else if (tokens.at(",")) {
                    throw unsupported("joins (a second table)");
                }
            }
            Token token = tokens.next();
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
        }
    }

    private static boolean endsValue(Token token) {
        return token.kind() == Token.Kind.SYMBOL
                ? token.is(")") || token.is("]")
                : !BEFORE_VALUE.contains(token.keyword());
    }

    private StatementException unsupported(String what) {
        return tokens.error(
                tokens.peek(),
                "CACHE SELECT does not support " + what
                        + ". It warms columns of one table, with or without a WHERE clause");
    }
}
