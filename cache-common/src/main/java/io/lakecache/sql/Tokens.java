package io.lakecache.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A parser's place in a statement, and the small pieces of grammar that all statements share. */
final class Tokens {
    private static final int MAX_SHOWN_CHARACTERS = 40;

    final String text;
    final Dialect dialect;
    private final Lexer lexer;
    private final List<Token> ahead = new ArrayList<>();
    private Token previous = new Token(Token.Kind.END, "", 0, 0);

    Tokens(String text, Dialect dialect) {
        this.text = text;
        this.dialect = dialect;
        this.lexer = new Lexer(text, dialect);
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance);
    }

    Token previous() {
        return previous;
    }

    Token next() {
        if (peek().kind() == Token.Kind.UNCLOSED) {
            throw unexpected("");
        }
        previous = ahead.remove(0);
        return previous;
    }

    boolean at(String... words) {
        return IntStream.range(0, words.length).allMatch(i -> peek(i).is(words[i]));
    }

    boolean accept(String... words) {
        boolean found = at(words);
        for (int i = 0; found && i < words.length; i++) {
            next();
        }
        return found;
    }

    void expect(String... words) {
        for (String word : words) {
            if (!accept(word)) {
                throw unexpected(word);
            }
        }
    }

    boolean atEnd() {
        return peek().kind() == Token.Kind.END || at(";");
    }

    void expectEnd() {
        while (at(";")) {
            next();
        }
        if (!atEnd()) {
            throw unexpected("the end of the statement");
        }
    }

    String name(String what) {
        if (!peek().isName()) {
            throw unexpected(what);
        }
        return next().text();
    }

    TableReference table() {
        Position position = position();
        List<String> parts = new ArrayList<>();
        do {
            parts.add(name("a table's name"));
        } while (accept("."));
        return new TableReference(List.copyOf(parts), position);
    }

    /** A quoted string, or a bare word or number. */
    String value(String what) {
        return peek().kind() == Token.Kind.STRING ? next().text() : name(what);
    }

    /** Reads a PROPERTIES clause, if there is one. */
    void properties(BiConsumer<Token, String> property) {
        if (accept("PROPERTIES")) {
            expect("(");
            while (!accept(")")) {
                Token key = peek();
                value("a property's name");
                expect("=");
                property.accept(key, value("a property's value"));
                if (!at(")")) {
                    expect(",");
                }
            }
        }
    }

    Position position() {
        return Position.of(text, peek().start());
    }

    StatementException error(Token token, String problem) {
        return Position.of(text, token.start()).error(problem);
    }

    /** Runs a check of what a token holds, and gives its complaint the token's position. */
    <T> T located(Token token, Supplier<T> check) {
        try {
            return check.get();
        } catch (StatementException e) {
            throw error(token, requireNonNull(e.getMessage()));
        }
    }

    StatementException unexpected(String expected) {
        Token found = peek();
        String shown = text.substring(found.start(), Math.min(found.end(), found.start() + MAX_SHOWN_CHARACTERS));
        return error(
                found,
                switch (found.kind()) {
                    case UNCLOSED -> "This " + found.text() + " is never closed";
                    case END -> "Expected " + expected + ", but the statement ends";
                    default -> "Expected " + expected + ", but found " + shown;
                });
    }
}
