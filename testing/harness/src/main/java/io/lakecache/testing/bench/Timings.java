package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The times of the suite {@code unseen}, each beside the peer's, and their ranking by the time lost. */
final class Timings {
    private static final double ALLOWED_MILLIS = 10;

    /** The point in a query's life, and the share of the peer's time that it may take. */
    enum Stage {
        COLD(1.05),
        FIRST(1.05),
        LEARNING(1.25),
        REPEAT(1.05);

        private final double allowed;

        Stage(double allowed) {
            this.allowed = allowed;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Sample(double peer, double ours) {}

    private record Key(String query, Stage stage) {}

    private final Map<Key, List<Sample>> samples = new LinkedHashMap<>();

    void add(String query, Stage stage, double peerMillis, double ourMillis) {
        samples.computeIfAbsent(new Key(query, stage), _ -> new ArrayList<>()).add(new Sample(peerMillis, ourMillis));
    }

    Map<String, Object> row(String query) {
        Map<String, Object> row = new LinkedHashMap<>(Map.of("query", query));
        for (Stage stage : Stage.values()) {
            Sample median = samples.containsKey(new Key(query, stage)) ? median(new Key(query, stage)) : null;
            row.put(
                    stage.label() + ": peer, ours",
                    median == null ? "" : "%.0f, %.0f".formatted(median.peer(), median.ours()));
        }
        Key repeat = new Key(query, Stage.REPEAT);
        row.put("speed-up", samples.containsKey(repeat) ? 1 / share(repeat) : "");
        return row;
    }

    Report report(String title) {
        List<Key> over = samples.keySet().stream()
                .filter(key -> lost(key) > ALLOWED_MILLIS && share(key) > key.stage().allowed)
                .sorted(Comparator.comparingDouble(this::lost).reversed())
                .toList();
        Stream<Report.Figure> means = samples.keySet().stream()
                .map(Key::stage)
                .distinct()
                .sorted()
                .map(stage -> Report.Figure.atMost(
                        stage.label() + ": share of the peer's time, geometric mean",
                        Statistics.geometricMean(
                                samples.keySet().stream()
                                        .filter(key -> key.stage() == stage)
                                        .toList(),
                                this::share),
                        stage.allowed));
        return new Report(
                title + ", in milliseconds",
                samples.keySet().stream()
                        .map(Key::query)
                        .distinct()
                        .map(this::row)
                        .toList(),
                Stream.concat(
                                means,
                                Stream.of(Report.Figure.atMost(
                                        "times over their limit, of " + samples.size(), over.size(), 0)))
                        .toList(),
                over.stream()
                        .map(key -> "%6.0f ms lost, %.2f of the peer's time: %s, %s"
                                .formatted(
                                        lost(key),
                                        share(key),
                                        key.query(),
                                        key.stage().label()))
                        .toList());
    }

    private double lost(Key key) {
        return median(key).ours() - median(key).peer();
    }

    private double share(Key key) {
        return median(key).ours() / median(key).peer();
    }

    private Sample median(Key key) {
        List<Sample> all = requireNonNull(samples.get(key));
        return new Sample(Statistics.median(all, Sample::peer), Statistics.median(all, Sample::ours));
    }
}
