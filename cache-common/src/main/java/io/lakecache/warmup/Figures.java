package io.lakecache.warmup;

import io.lakecache.fetch.Tally;
import io.lakecache.fetch.Tally.Measure;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.table.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A warm-up's tallies, written for people. */
final class Figures {
    private static final List<String> BYTE_UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
    private static final List<String> TIME_UNITS = List.of("ns", "micros", "ms", "s");

    private Figures() {}

    static List<Row> rows(WarmupReport report, boolean byNode) {
        if (!byNode) {
            Tally total = report.total();
            return List.of(Row.of(found(total), written(total), writeTime(total), usage(total)));
        }
        return report.byNode().entrySet().stream()
                .map(node -> Row.of(
                        node.getKey().address(),
                        found(node.getValue()),
                        readTime(node.getValue()),
                        written(node.getValue()),
                        writeTime(node.getValue()),
                        usage(node.getValue())))
                .toList();
    }

    static String summary(Tally tally) {
        return "AlreadyCachedSize: %s, AvgReadCacheTime: %s, WriteCacheSize: %s, AvgWriteCacheTime: %s, TotalCacheUsage: %s"
                .formatted(found(tally), readTime(tally), written(tally), writeTime(tally), usage(tally));
    }

    /** Empty if everything was cached. */
    static String shortfall(Tally tally) {
        List<String> parts = new ArrayList<>();
        if (tally.get(Measure.UNFIT_BYTES) > 0) {
            parts.add(bytes(tally.get(Measure.UNFIT_BYTES)) + " did not fit");
        }
        if (tally.get(Measure.UNCACHEABLE_BYTES) > 0) {
            parts.add(bytes(tally.get(Measure.UNCACHEABLE_BYTES)) + " is in files that the block cache does not take");
        }
        return String.join("; ", parts);
    }

    static String percentUsed(Tally tally) {
        return String.format(
                Locale.ROOT,
                "%.2f%%",
                100.0 * tally.get(Measure.USED_BYTES) / Math.max(1, tally.get(Measure.CAPACITY_BYTES)));
    }

    /** The first line of what went wrong. */
    static String describe(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), "")
                .lines()
                .findFirst()
                .orElse(failure.toString());
    }

    private static String usage(Tally tally) {
        return percentUsed(tally) + (shortfall(tally).isEmpty() ? "" : " (" + shortfall(tally) + ")");
    }

    private static String found(Tally tally) {
        return bytes(tally.get(Measure.FOUND_BYTES));
    }

    private static String written(Tally tally) {
        return bytes(tally.get(Measure.WRITTEN_BYTES));
    }

    private static String readTime(Tally tally) {
        return average(tally.get(Measure.FOUND_NANOS), tally.get(Measure.FOUND_PAGES));
    }

    private static String writeTime(Tally tally) {
        return average(tally.get(Measure.WRITTEN_NANOS), tally.get(Measure.WRITTEN_PAGES));
    }

    private static String average(long nanos, long count) {
        return count == 0 ? "0s" : scaled((double) nanos / count, 1000, TIME_UNITS);
    }

    static String bytes(long bytes) {
        return scaled((double) bytes, 1024, BYTE_UNITS);
    }

    private static String scaled(double amount, int base, List<String> units) {
        double value = amount;
        int unit = 0;
        for (; value >= base && unit < units.size() - 1; unit++) {
            value /= base;
        }
        return BigDecimal.valueOf(value)
                        .setScale(1, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                + units.get(unit);
    }
}
