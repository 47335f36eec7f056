package io.lakecache.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows of one range, and the segments that hold them. Those are the range's own, or another engine's. */
record Manifest(RowSpan rows, List<SegmentName> segments) {
    /** Empty unless some of the segments together have every one of the rows. */
    static Optional<Manifest> covering(RowSpan rows, List<SegmentName> available) {
        List<SegmentName> chosen = new ArrayList<>();
        for (long next = rows.first();
                next < rows.end();
                next = chosen.get(chosen.size() - 1).rows().end()) {
            long wanted = next;
            Optional<SegmentName> longest = available.stream()
                    .filter(name -> name.rows().first() <= wanted
                            && wanted < name.rows().end())
                    .max(Comparator.comparingLong(name -> name.rows().end()));
            if (longest.isEmpty()) {
                return Optional.empty();
            }
            chosen.add(longest.get());
        }
        return Optional.of(new Manifest(rows, chosen));
    }

    static Manifest decode(byte[] stored) {
        List<String> lines = new String(stored, UTF_8).lines().toList();
        return new Manifest(
                new RowSpan(Integer.parseInt(lines.get(0)), Integer.parseInt(lines.get(1))),
                lines.stream()
                        .skip(2)
                        .map(name -> SegmentName.parse(name).orElseThrow())
                        .toList());
    }

    byte[] encode() {
        return Stream.concat(Stream.of(rows.first(), rows.count()), segments.stream())
                .map(Object::toString)
                .collect(joining("\n"))
                .getBytes(UTF_8);
    }
}
