package io.lakecache.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** A table's name in which {@code *} stands for any characters of one part. Letter case does not matter. */
public record TablePattern(List<String> parts) {
    private static final int MAX_PATTERNS = 10_000;

    public static TablePattern parse(String text) {
        List<TablePattern> patterns = parseList(text);
        if (patterns.size() != 1) {
            throw new StatementException("Expected one table or pattern, such as sales.*, but found '" + text + "'");
        }
        return patterns.get(0);
    }

    /** Patterns are separated by commas. A part may be quoted as in either engine. */
    public static List<TablePattern> parseList(String text) {
        Tokens tokens = new Tokens(text, Dialect.TRINO);
        Set<TablePattern> patterns = new LinkedHashSet<>();
        try {
            while (tokens.peek().kind() != Token.Kind.END && patterns.size() <= MAX_PATTERNS) {
                if (!tokens.accept(",")) {
                    patterns.add(read(tokens));
                    if (tokens.peek().kind() != Token.Kind.END) {
                        tokens.expect(",");
                    }
                }
            }
        } catch (StatementException e) {
            throw new StatementException("Cannot read the list of tables, at its " + e.getMessage());
        }
        if (patterns.size() > MAX_PATTERNS) {
            throw new StatementException("A list can name at most " + MAX_PATTERNS + " tables or patterns");
        }
        return List.copyOf(patterns);
    }

    static TablePattern read(Tokens tokens) {
        List<String> parts = new ArrayList<>();
        do {
            StringBuilder part = new StringBuilder(tokens.accept("*") ? "*" : tokens.name("a name or *"));
            while (tokens.peek().start() == tokens.previous().end()
                    && (tokens.peek().isName() || tokens.at("*") || tokens.at("-"))) {
                part.append(tokens.next().text());
            }
            parts.add(part.toString());
        } while (tokens.accept("."));
        return new TablePattern(List.copyOf(parts));
    }

    public static boolean hasWildcard(String part) {
        return part.contains("*");
    }

    public static boolean matches(String part, String name) {
        String text = name.toLowerCase(Locale.ROOT);
        String[] pieces = part.toLowerCase(Locale.ROOT).split("\\*", -1);
        if (pieces.length == 1) {
            return text.equals(pieces[0]);
        }
        int position = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
        for (int i = 1; i < pieces.length - 1 && position >= 0; i++) {
            int found = text.indexOf(pieces[i], position);
            position = found < 0 ? -1 : found + pieces[i].length();
        }
        return position >= 0 && text.substring(position).endsWith(pieces[pieces.length - 1]);
    }

    /** Whether it matches the end of a full name, or is a catalog or schema followed by {@code .*}. */
    public boolean covers(List<String> table) {
        return table.size() >= parts.size()
                && (matchesFrom(table, table.size() - parts.size())
                        || (parts.get(parts.size() - 1).equals("*") && matchesFrom(table, 0)));
    }

    /** How narrow it is: the characters that are not wildcards. */
    public int specificity() {
        return parts.stream().mapToInt(part -> part.replace("*", "").length()).sum();
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }

    private boolean matchesFrom(List<String> table, int first) {
        return IntStream.range(0, parts.size()).allMatch(i -> matches(parts.get(i), table.get(first + i)));
    }
}
