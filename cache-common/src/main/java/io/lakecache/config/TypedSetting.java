package io.lakecache.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A setting as someone types it into a statement, under its name on either engine, with or without the prefix. */
public record TypedSetting(String key, String value) {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?)\\s*([kmgt]?)b?");

    public boolean is(String name) {
        return plain(name).equals(plain(key));
    }

    public String text() {
        return value.strip().toLowerCase(Locale.ROOT);
    }

    /** Negative if the value is no size. */
    public long bytes() {
        Matcher size = SIZE.matcher(text());
        return size.matches()
                ? (long) (Double.parseDouble(size.group(1))
                        * Math.pow(1024, size.group(2).isEmpty() ? 0 : "kmgt".indexOf(size.group(2)) + 1))
                : -1;
    }

    private static String plain(String name) {
        return name.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(spark\\.)?lakecache\\.", "")
                .replaceAll("[-_]", "");
    }
}
