package io.lakecache.sql;

import java.util.function.IntPredicate;

/** Cuts a statement into tokens, as far as it is asked to. It never fails, since the statement may not be ours. */
final class Lexer {
    private final String text;
    private final Dialect dialect;
    private int position;

    Lexer(String text, Dialect dialect) {
        this.text = text;
        this.dialect = dialect;
    }

    Token next() {
        while (position < text.length()) {
            int start = position;
            char first = text.charAt(position);
            if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
                position++;
            } else if (text.startsWith("--", position)) {
                skipWhile(character -> character != '\n' && character != '\r');
            } else if (text.startsWith("/*", position)) {
                if (!skipComment()) {
                    return new Token(Token.Kind.UNCLOSED, "comment", start, position);
                }
            } else if (first == '\'' || first == '"' || first == '`') {
                return quoted(first);
            } else {
                skipWhile(character -> Character.isLetterOrDigit(character) || character == '_');
                Token.Kind kind = position > start ? Token.Kind.WORD : Token.Kind.SYMBOL;
                position = Math.max(position, start + 1);
                return new Token(kind, text.substring(start, position), start, position);
            }
        }
        return new Token(Token.Kind.END, "", text.length(), text.length());
    }

    private Token quoted(char quote) {
        int start = position++;
        boolean raw = text.regionMatches(true, start - 1, "r", 0, 1)
                && (start < 2 || !Character.isLetterOrDigit(text.charAt(start - 2)));
        boolean backslashes = dialect == Dialect.SPARK && quote != '`' && !raw;
        StringBuilder value = new StringBuilder();
        while (position < text.length()) {
            char character = text.charAt(position++);
            boolean more = position < text.length();
            if (more && (character == quote ? text.charAt(position) == quote : character == '\\' && backslashes)) {
                value.append(text.charAt(position++));
            } else if (character == quote) {
                return new Token(
                        quote == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED, value.toString(), start, position);
            } else {
                value.append(character);
            }
        }
        return new Token(Token.Kind.UNCLOSED, "quote", start, position);
    }

    /** Spark's comments nest. */
    private boolean skipComment() {
        int depth = 0;
        while (position < text.length()) {
            if (text.startsWith("/*", position) && (depth == 0 || dialect == Dialect.SPARK)) {
                position += 2;
                depth++;
            } else if (text.startsWith("*/", position)) {
                position += 2;
                if (--depth == 0) {
                    return true;
                }
            } else {
                position++;
            }
        }
        return false;
    }

    private void skipWhile(IntPredicate test) {
        while (position < text.length() && test.test(text.charAt(position))) {
            position++;
        }
    }
}
