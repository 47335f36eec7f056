package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.bench.Contest.Side;
import io.lakecache.testing.bench.ScanFilters.Kind;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.PlainGets;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Warms lineitem into an emptied cache, beside a query that reads the same columns and beside plain downloads. */
final class WarmupSuite {
    private static final List<String> COLUMNS = List.of(
            "l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax l_returnflag l_linestatus l_shipdate l_commitdate l_receiptdate l_shipinstruct l_shipmode l_comment"
                    .split(" "));
    private static final String ALL = "SELECT * FROM $table";

    private final Sandbox sandbox;
    private final Contest contest;
    private final Referee referee;
    private final Map<String, Long> files = new HashMap<>();
    private final String filesTable;

    private record Round(double warm, double query, double gets, long nextQueryBytes, long secondBytes) {}

    WarmupSuite(Sandbox sandbox, Contest contest, Lineitem table) {
        this.sandbox = sandbox;
        this.contest = contest;
        this.referee = new Referee(contest);
        this.filesTable = "stock." + table.name().replace(".", ".\"") + "$files\"";
        ask("SELECT file_path, file_size_in_bytes FROM " + filesTable)
                .rows()
                .forEach(row -> files.put(row.getFirst(), Long.valueOf(requireNonNull(row.getLast()))));
    }

    Report run(double scale, long seed, int rounds) {
        referee.run(Side.PEER, reading(COLUMNS));
        // The first round compiles the code, and is not counted.
        List<Round> timed =
                Stream.generate(this::round).limit(rounds + 1L).toList().subList(1, rounds + 1);
        double megabytes = files.values().stream().mapToLong(Long::longValue).sum() / 0x1p20;
        double warm = Statistics.median(timed, Round::warm);
        double query = Statistics.median(timed, Round::query);
        double gets = Statistics.median(timed, Round::gets);
        List<Map<String, Object>> details = List.of(
                rate("CACHE SELECT *", warm, megabytes),
                rate("a query that counts each column", query, megabytes),
                rate("plain parallel GETs", gets, megabytes));
        List<Figure> figures = new ArrayList<>(List.of(
                Figure.atLeast("speed-up over warming by a query (either)", query / warm, 3),
                Figure.atLeast("share of the rate of plain GETs (or)", gets / warm, 0.85),
                Figure.atMost(
                        "bytes from S3 of the next query",
                        (double) timed.stream()
                                .mapToLong(Round::nextQueryBytes)
                                .max()
                                .orElseThrow(),
                        0),
                Figure.atMost(
                        "bytes from S3 of a second warm-up",
                        (double) timed.stream()
                                .mapToLong(Round::secondBytes)
                                .max()
                                .orElseThrow(),
                        0)));
        List<String> notes = new ArrayList<>();
        figures.addAll(twoColumns(new Random(seed), notes));
        figures.add(firstQuery(new ScanFilters(seed, scale, contest.dialect()), notes));
        return new Report(contest.name() + ": warming %.0f MB".formatted(megabytes), details, figures, notes);
    }

    private Round round() {
        contest.clear();
        double query = referee.millis(Side.BLOCK_CACHE_ONLY, reading(COLUMNS));
        contest.clear();
        double gets = new PlainGets(sandbox.storage()).millis(files);
        double warm = warm(ALL).answer().millis();
        long next = referee.run(Side.BLOCK_CACHE_ONLY, reading(COLUMNS)).storageBytes();
        Sandbox.Measurement second = warm(ALL);
        if (!"0B".equals(second.answer().rows().getFirst().get(1))) {
            throw new SandboxException(
                    "A second warm-up wrote to the cache: " + second.answer().rows());
        }
        return new Round(warm, query, gets, next, second.storageBytes());
    }

    /** Each row group's chunk of a column may begin and end inside a page, and each file's footer takes one or two. */
    private List<Figure> twoColumns(Random random, List<String> notes) {
        List<String> shuffled = new ArrayList<>(COLUMNS);
        Collections.shuffle(shuffled, random);
        double worst = 0;
        long next = 0;
        for (int first = 0; first < shuffled.size(); first += 2) {
            List<String> pair = shuffled.subList(first, first + 2);
            List<@Nullable String> sizes =
                    ask("SELECT sum(column_sizes[%s] + column_sizes[%s]), sum(4 * cardinality(split_offsets) + 2) FROM %s"
                                    .formatted(
                                            COLUMNS.indexOf(pair.getFirst()) + 1,
                                            COLUMNS.indexOf(pair.getLast()) + 1,
                                            filesTable))
                            .rows()
                            .getFirst();
            double own = Long.parseLong(requireNonNull(sizes.getFirst())) / 0x1p20;
            long roundingPages = Long.parseLong(requireNonNull(sizes.getLast()));
            contest.clear();
            double fetched =
                    warm("SELECT " + String.join(", ", pair) + " FROM $table").storageBytes() / 0x1p20;
            next += referee.run(Side.BLOCK_CACHE_ONLY, reading(pair)).storageBytes();
            referee.run(Side.PEER, reading(pair));
            worst = Math.max(worst, fetched / (1.25 * own + roundingPages));
            notes.add("%s hold %.0f MB; %.0f MB were fetched.".formatted(String.join(" and ", pair), own, fetched));
        }
        return List.of(
                Figure.atMost("two columns: most fetched, as a share of 1.25x their bytes plus rounding", worst, 1),
                Figure.atMost("two columns: bytes from S3 of the next queries", (double) next, 0));
    }

    private Figure firstQuery(ScanFilters filters, List<String> notes) {
        record Times(double first, double repeat, double recompiled) {}
        contest.warmUpEngines();
        List<Times> times = new ArrayList<>();
        for (Kind kind : Kind.selective()) {
            String filter = " FROM $table WHERE " + filters.draw(kind);
            String query = "SELECT count(*), sum(l_extendedprice * l_discount)" + filter;
            warm("SELECT l_extendedprice, l_discount" + filter);
            long misses = contest.statistic("predicateCache.misses");
            double first = referee.millis(Side.LAKECACHE, query);
            List<Double> repeats = Stream.generate(() -> referee.millis(Side.LAKECACHE, query))
                    .limit(3)
                    .toList();
            // A hit all the same, for which the engine has to generate new code, as for any first query.
            double recompiled = referee.millis(
                    Side.LAKECACHE,
                    query.replace("l_extendedprice * l_discount", "l_extendedprice * l_discount + " + times.size()));
            times.add(new Times(first, Statistics.median(repeats, Double::doubleValue), recompiled));
            notes.add("%s after its warm-up: first run %.0f ms with %d misses, repeats %.0f ms, the peer %.0f ms."
                    .formatted(
                            kind.label(),
                            first,
                            contest.statistic("predicateCache.misses") - misses,
                            times.getLast().repeat(),
                            referee.millis(Side.PEER, query)));
        }
        notes.add("First runs took %.2f of the time of a repeat with another constant in its aggregate."
                .formatted(Statistics.geometricMean(times, time -> time.first() / time.recompiled())));
        return Figure.atMost(
                "first query on a warmed filter, share of a repeat's time",
                Statistics.geometricMean(times, time -> time.first() / time.repeat()),
                1.1);
    }

    private Sandbox.Measurement warm(String select) {
        Sandbox.Measurement measurement = contest.run(
                Side.LAKECACHE,
                contest.dialect() == Dialect.SPARK
                        ? "CACHE " + select
                        : "SELECT * FROM TABLE(lake.system.cache_select(" + Dialect.TRINO.literal(select) + "))");
        if (measurement.answer().error() != null) {
            throw new SandboxException(measurement.answer().error());
        }
        return measurement;
    }

    /** The cheapest query that reads them. */
    private static String reading(List<String> columns) {
        return columns.stream()
                .map(column -> "count(" + column + ")")
                .collect(joining(", ", "SELECT ", " FROM $table"));
    }

    private Answer ask(String query) {
        try (SqlSession trino = sandbox.trino()) {
            return trino.require(query);
        }
    }

    private static Map<String, Object> rate(String how, double millis, double megabytes) {
        Map<String, Object> row = new LinkedHashMap<>(Map.of("how", how));
        row.put("ms", millis);
        row.put("MB/s", megabytes / millis * 1000);
        return row;
    }
}
