package io.lakecache.testing.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compares an engine with itself uncached. The system properties {@code differential.queries} and {@code differential.seed}
 * choose the run. With {@code differential.progress}, a file records each finished episode, and a later run goes on from it.
 */
public final class Differential {
    private static final int EPISODE_QUERIES = 100;

    /** The queries compared, and those of them that hit a cache. */
    public record Tally(int queries, int hits) {}

    private Differential() {}

    public static Tally run(Subject subject, int defaultQueries) throws IOException {
        int wanted = Integer.getInteger("differential.queries", defaultQueries);
        Optional<Path> progress =
                Optional.ofNullable(System.getProperty("differential.progress")).map(Path::of);
        List<Tally> done = new ArrayList<>();
        for (String line :
                progress.filter(Files::exists).isPresent() ? Files.readAllLines(progress.get()) : List.<String>of()) {
            String[] counts = line.split(" ", -1);
            done.add(new Tally(Integer.parseInt(counts[0]), Integer.parseInt(counts[1])));
        }
        while (sum(done).queries() < wanted) {
            long seed = Long.getLong("differential.seed", 0) + done.size();
            int queries = Math.min(EPISODE_QUERIES, wanted - sum(done).queries());
            int hits;
            try {
                hits = new Episode(subject, seed).run(queries);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("With -Ddifferential.seed=" + seed + ": " + e.getMessage(), e);
            }
            done.add(new Tally(queries, hits));
            if (progress.isPresent()) {
                Files.writeString(
                        progress.get(),
                        queries + " " + hits + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            }
        }
        return sum(done);
    }

    private static Tally sum(List<Tally> episodes) {
        return new Tally(
                episodes.stream().mapToInt(Tally::queries).sum(),
                episodes.stream().mapToInt(Tally::hits).sum());
    }
}
