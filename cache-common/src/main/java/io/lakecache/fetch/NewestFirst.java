package io.lakecache.fetch;

import io.lakecache.key.Folders;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Orders a table's ranges so that, if not all fit, the newest do. */
public final class NewestFirst implements FileLabels {
    /** Reports name this many partitions, and add up the older ones. */
    private static final int MAX_NAMED_PARTITIONS = 1_000;

    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern NOT_A_TIME = Pattern.compile("[^/=]*_bucket=[^/]*|[^/=]*=|%\\p{XDigit}{2}");

    private final Set<String> named = new HashSet<>();

    /** Where a range lies, and a number that grows with the time of its write. */
    public record Age(String location, long written) {}

    /** By the numbers in the partition's values, such as a date's, and then by the time of the write. */
    public static <R> List<R> sort(Collection<R> ranges, Function<R, Age> ages) {
        record Keyed<R>(R range, List<Long> numbers, long written) {}
        Map<String, List<Long>> numbers = new HashMap<>();
        Comparator<Keyed<R>> oldestFirst = Comparator.<Keyed<R>, List<Long>>comparing(
                        Keyed::numbers, NewestFirst::compare)
                .thenComparingLong(Keyed::written);
        return ranges.stream()
                .map(range -> {
                    Age age = ages.apply(range);
                    return new Keyed<>(
                            range,
                            numbers.computeIfAbsent(Folders.partition(age.location()), NewestFirst::numbers),
                            age.written());
                })
                .sorted(oldestFirst.reversed())
                .map(Keyed::range)
                .toList();
    }

    @Override
    public boolean takes(String location) {
        return true;
    }

    @Override
    public String partition(String location) {
        String partition = Folders.partition(location);
        if (named.size() < MAX_NAMED_PARTITIONS) {
            named.add(partition);
        }
        return named.contains(partition) ? partition : "(older partitions)";
    }

    private static List<Long> numbers(String partition) {
        return NUMBER.matcher(NOT_A_TIME.matcher(partition).replaceAll(" "))
                .results()
                .map(number -> Long.valueOf(number.group()))
                .toList();
    }

    private static int compare(List<Long> left, List<Long> right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            if (!left.get(i).equals(right.get(i))) {
                return left.get(i).compareTo(right.get(i));
            }
        }
        return Integer.compare(left.size(), right.size());
    }
}
