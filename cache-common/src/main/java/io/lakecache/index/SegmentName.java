package io.lakecache.index;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a segment's name says: of which file and key it is, from which range it was built, and which rows it has. */
record SegmentName(String family, String bounds, RowSpan rows) {
    private static final Pattern NAME =
            Pattern.compile("(\\p{XDigit}{32}-\\p{XDigit}{32}-)(\\p{XDigit}{32})-(\\d{1,9})-(\\d{1,9})\\.puffin");

    static Optional<SegmentName> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new SegmentName(
                        parts.group(1),
                        parts.group(2),
                        new RowSpan(Integer.parseInt(parts.group(3)), Integer.parseInt(parts.group(4)))))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return family + bounds + "-" + rows.first() + "-" + rows.count() + ".puffin";
    }
}
