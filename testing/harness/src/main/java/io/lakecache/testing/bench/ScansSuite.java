package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.bench.Contest.Side;
import io.lakecache.testing.bench.ScanFilters.Kind;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.TextTable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Selective scans. Each round draws new constants for each kind of filter and runs it four times on Lakecache: unseen,
 * learning, and twice more. The peer runs in between, and who goes first alternates, since the first to run a filter
 * pays for compiling it.
 */
final class ScansSuite {
    private final Contest contest;
    private final Referee referee;
    private final ScanFilters filters;
    private final List<Kind> selective;
    private final List<Kind> kinds;
    private final int rounds;
    private final boolean withAlternative;

    /** The milliseconds of one round. {@code peerFirst} is the peer's run beside Lakecache's first. */
    private record Round(
            String query,
            double matches,
            double peerFirst,
            double first,
            double peer,
            double learning,
            double blocksOnly,
            double fourth,
            double tinyTable) {}

    ScansSuite(Contest contest, double scale, long seed, List<Kind> selective, int rounds, boolean withAlternative) {
        this.contest = contest;
        this.referee = new Referee(contest);
        this.filters = new ScanFilters(seed, scale, contest.dialect());
        this.selective = selective;
        this.kinds = Stream.concat(selective.stream(), Stream.of(Kind.HALF)).toList();
        this.rounds = rounds;
        this.withAlternative = withAlternative;
    }

    Report run() {
        warmUp();
        double tableRows = Double.parseDouble(
                referee.run(Side.PEER, "SELECT count(*) FROM $table").answer().value());
        Map<Kind, List<Round>> results = new EnumMap<>(Kind.class);
        ProgressBar bar = new ProgressBar("Measuring", (long) rounds * kinds.size());
        int done = 0;
        for (int round = 0; round < rounds; round++) {
            for (Kind kind : kinds) {
                List<Round> earlier = results.computeIfAbsent(kind, _ -> new ArrayList<>());
                earlier.add(measure(query(kind), round % 2 == 0));
                bar.show(++done);
            }
        }
        bar.finish();
        double offsetBytes = offsetBytesPerMatch();
        List<String> notes = new ArrayList<>();
        notes.add("Lakecache: %.0f ms a repeat (geometric mean), holding %s of rows for all %d filters drawn."
                .formatted(
                        Statistics.geometricMean(
                                selective, kind -> Statistics.median(requireNonNull(results.get(kind)), Round::fourth)),
                        TextTable.bytes(contest.statistic("rowCache.memoryBytes")),
                        (rounds + 1) * selective.size() + 1));
        if (withAlternative) {
            contest.describeAlternative(selective.stream()
                            .map(kind ->
                                    requireNonNull(results.get(kind)).getLast().query())
                            .toList())
                    .ifPresent(notes::add);
        }
        return report(results, afterChange(results), tableRows, offsetBytes, notes);
    }

    /** Fills both block caches, and has the JVM compile the readers and both of Lakecache's paths. */
    private void warmUp() {
        ProgressBar bar = new ProgressBar("Warming up", kinds.size() + 1L);
        int done = 0;
        for (Kind kind : kinds) {
            String query = query(kind);
            referee.run(Side.PEER, query);
            for (int run = 0; run < (kind == Kind.HALF ? 3 : 6); run++) {
                referee.run(Side.LAKECACHE, query);
            }
            bar.show(++done);
        }
        contest.warmUpEngines();
        bar.finish();
    }

    private Round measure(String query, boolean peerLeads) {
        double peerFirst = peerLeads ? referee.millis(Side.PEER, query) : 0;
        Answer first = referee.run(Side.LAKECACHE, query).answer();
        peerFirst = peerLeads ? peerFirst : referee.millis(Side.PEER, query);

        double blocksOnly = peerLeads ? 0 : referee.millis(Side.BLOCK_CACHE_ONLY, query);
        double peer = referee.millis(Side.PEER, query);
        blocksOnly = peerLeads ? referee.millis(Side.BLOCK_CACHE_ONLY, query) : blocksOnly;

        double learning = referee.millis(Side.LAKECACHE, query);
        referee.run(Side.LAKECACHE, query);
        double fourth = referee.millis(Side.LAKECACHE, query);
        contest.run(Side.TINY_TABLE, query);
        return new Round(
                query,
                Double.parseDouble(first.value()),
                peerFirst,
                first.millis(),
                peer,
                learning,
                blocksOnly,
                fourth,
                contest.run(Side.TINY_TABLE, query).answer().millis());
    }

    /** What the predicate cache grows by, keys and bookkeeping included, for the filter that matches 0.1%. */
    private double offsetBytesPerMatch() {
        String query = query(Kind.IN_LIST);
        long before = contest.statistic("predicateCache.memoryBytes");
        referee.run(Side.LAKECACHE, query);
        double matches =
                Double.parseDouble(referee.run(Side.LAKECACHE, query).answer().value());
        return (contest.statistic("predicateCache.memoryBytes") - before) / matches;
    }

    /** The speed-up of each filter's very next run. The peer has read the new files before; Lakecache has not. */
    private Map<Kind, Double> afterChange(Map<Kind, List<Round>> results) {
        referee.changeTable();
        referee.run(
                Side.PEER,
                "SELECT max(l_orderkey), max(l_partkey), max(l_suppkey), max(l_quantity), max(l_extendedprice), max(l_discount), max(l_returnflag), max(l_linestatus), max(l_shipdate), max(l_shipmode), max(l_comment) FROM $table WHERE l_linenumber % 7 = 0");
        Map<Kind, Double> speedUps = new EnumMap<>(Kind.class);
        for (Kind kind : selective) {
            String query = requireNonNull(results.get(kind)).getLast().query();
            speedUps.put(kind, referee.millis(Side.PEER, query) / referee.millis(Side.LAKECACHE, query));
        }
        return speedUps;
    }

    private Report report(
            Map<Kind, List<Round>> results,
            Map<Kind, Double> afterChange,
            double tableRows,
            double offsetBytes,
            List<String> notes) {
        List<Map<String, Object>> details = new ArrayList<>();
        results.forEach((kind, runs) -> {
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("filter", kind.label());
            row.put("match %", Statistics.median(runs, Round::matches) / tableRows * 100);
            row.put("peer ms", Statistics.median(runs, Round::peer));
            row.put("4th run ms", Statistics.median(runs, Round::fourth));
            row.put("tiny table ms", Statistics.median(runs, Round::tinyTable));
            row.put("speed-up", speedUp(runs));
            row.put("after change", afterChange.containsKey(kind) ? afterChange.get(kind) : "");
            row.put("unseen", unseenCost(runs));
            row.put("learning", learningCost(runs));
            row.put("blocks only", blocksOnlyCost(runs));
            details.add(row);
        });
        List<Round> half = requireNonNull(results.get(Kind.HALF));
        List<List<Round>> repeated = selective.stream()
                .map(kind -> requireNonNull(results.get(kind)))
                .toList();
        return new Report(
                contest.name() + ": speed-ups over the peer, then (last three columns) times as shares of the peer's",
                details,
                List.of(
                        Figure.atLeast(
                                "repeat speed-up, geometric mean",
                                Statistics.geometricMean(repeated, ScansSuite::speedUp),
                                20),
                        Figure.atLeast(
                                "repeat speed-up, lowest",
                                repeated.stream()
                                        .mapToDouble(ScansSuite::speedUp)
                                        .min()
                                        .orElseThrow(),
                                5),
                        Figure.atMost(
                                "a repeat, share of the peer's time on a tiny table",
                                Statistics.geometricMean(
                                        repeated,
                                        runs -> Statistics.median(runs, Round::fourth)
                                                / Statistics.median(runs, Round::tinyTable)),
                                1.2),
                        Figure.atLeast(
                                "speed-up after append and delete, geometric mean",
                                Statistics.geometricMean(afterChange.values(), Double::doubleValue),
                                5),
                        Figure.atMost(
                                "unseen filter, share of the peer's time",
                                Statistics.geometricMean(repeated, ScansSuite::unseenCost),
                                1.05),
                        Figure.atMost("half the rows, share of the peer's time", 1 / speedUp(half), 1.05),
                        Figure.atMost(
                                "learning run, share of the peer's time",
                                Statistics.geometricMean(repeated, ScansSuite::learningCost),
                                1.25),
                        Figure.atMost(
                                "block cache alone, share of the peer's time",
                                Statistics.geometricMean(results.values(), ScansSuite::blocksOnlyCost),
                                1.05),
                        Figure.atMost("offset bytes for each matching row", offsetBytes, 4)),
                notes);
    }

    private static double speedUp(List<Round> runs) {
        return Statistics.median(runs, Round::peer) / Statistics.median(runs, Round::fourth);
    }

    private static double unseenCost(List<Round> runs) {
        return Statistics.median(runs, round -> round.first() / round.peerFirst());
    }

    private static double learningCost(List<Round> runs) {
        return Statistics.median(runs, round -> round.learning() / round.peer());
    }

    private static double blocksOnlyCost(List<Round> runs) {
        return Statistics.median(runs, round -> round.blocksOnly() / round.peer());
    }

    private String query(Kind kind) {
        return "SELECT count(*), sum(l_extendedprice * l_discount) FROM $table WHERE " + filters.draw(kind);
    }
}
