package io.lakecache.testing.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements, by each engine's rules for quotes and comments. */
public enum Dialect {
    TRINO("'[^']*+'|\"[^\"]*+\""),
    SPARK("\\b[rR](?:'[^']*+'|\"[^\"]*+\")|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`");

    private static final String BLANK = "(?:--[^\\r\\n]*+|/\\*.*?\\*/|[\\s\\x{FEFF}]++)";
    private static final Pattern LEADING_BLANKS = Pattern.compile("\\A" + BLANK + "*+", Pattern.DOTALL);

    private final Pattern token;

    Dialect(String quoted) {
        token = Pattern.compile(quoted + "|" + BLANK + "|(?<end>;|\\z)", Pattern.DOTALL);
    }

    /** A string literal that holds exactly this text. */
    public String literal(String text) {
        return io.lakecache.sql.Dialect.valueOf(name()).literal(text);
    }

    /** Returns the statements without their semicolons. One that holds only comments is left out. */
    public List<String> split(String script) {
        List<String> statements = new ArrayList<>();
        int start = 0;
        for (Matcher matcher = token.matcher(script); matcher.find(); ) {
            if (matcher.group("end") != null) {
                statements.add(LEADING_BLANKS
                        .matcher(script.substring(start, matcher.start()))
                        .replaceFirst("")
                        .strip());
                start = matcher.end();
            }
        }
        statements.removeIf(String::isEmpty);
        return statements;
    }
}
