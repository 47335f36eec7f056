package io.lakecache.testing.report;

import java.util.Collection;
import java.util.function.ToDoubleFunction;

/** Summaries of timings. */
public final class Statistics {
    private Statistics() {}

    public static <T> double median(Collection<T> samples, ToDoubleFunction<T> value) {
        double[] sorted = samples.stream().mapToDouble(value).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static <T> double geometricMean(Collection<T> samples, ToDoubleFunction<T> value) {
        return Math.exp(
                samples.stream().mapToDouble(value).map(Math::log).average().orElseThrow());
    }
}
