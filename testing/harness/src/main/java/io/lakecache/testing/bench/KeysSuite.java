package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Look-ups and upserts of keys that were never asked before, in a table that is sorted by none of them. */
final class KeysSuite {
    static final int WARM_UP_ROUNDS = 40;

    private static final int MAX_MERGES = 5;
    private static final int MERGED_KEYS = 100;
    private static final String NUMBER =
            "from_big_endian_64(xxhash64(to_big_endian_64(l_orderkey * 8 + l_linenumber)))";
    private static final String TEXT =
            "CAST(CAST(md5(to_big_endian_64(l_orderkey * 8 + l_linenumber)) AS uuid) AS varchar)";

    private final Sandbox sandbox;
    private final Arena arena;
    private final DataSet data;
    private final int rounds;
    private final List<Map<String, Object>> details = new ArrayList<>();
    private final List<Report.Figure> figures = new ArrayList<>();

    /** Each has a number and a text. */
    private final Deque<List<@Nullable String>> unasked = new ArrayDeque<>();

    KeysSuite(Sandbox sandbox, Arena arena, DataSet data, int rounds) {
        this.sandbox = sandbox;
        this.arena = arena;
        this.data = data;
        this.rounds = rounds;
    }

    /** {@code small} has the details of a run on a small table, whose times are the engine's fixed costs. */
    Report run(long seed, List<Map<String, Object>> small) {
        try (SqlSession trino = sandbox.trino()) {
            trino.require("USE stock." + data.schema());
            String rows =
                    " AS SELECT %s k, %s u, l_quantity, l_shipdate, l_comment FROM lineitem".formatted(NUMBER, TEXT);
            String mergeOnRead = "extra_properties = MAP(ARRAY['write.merge.mode'], ARRAY['merge-on-read'])";
            trino.require("CREATE TABLE IF NOT EXISTS uncached.%s.keyed WITH (%s)%s"
                    .formatted(data.schema(), mergeOnRead, rows));
            trino.require("CREATE TABLE IF NOT EXISTS keyed_bloom WITH (parquet_bloom_filter_columns = ARRAY['k', 'u'])"
                    + rows);
            try (AutoRollBack _ = new AutoRollBack(trino, data.schema() + ".keyed")) {
                unasked.addAll(trino.require(
                                "SELECT k, u FROM keyed ORDER BY xxhash64(to_big_endian_64(bitwise_xor(k, %d))) LIMIT %d"
                                        .formatted(new Random(seed).nextLong(), (rounds + 1) * 2 * (MERGED_KEYS + 11)))
                        .rows());
                arena.warmFiles(List.of("keyed keyed_bloom k u l_quantity l_shipdate l_comment"));
                measure("u", key -> arena.dialect().literal(requireNonNull(key.get(1))));
                measure("k", key -> requireNonNull(key.get(0)));
            }
        }
        for (int row = 0; row < small.size(); row++) {
            details.get(row).put("peer on a small table", small.get(row).get("peer ms"));
        }
        return new Report("Fresh keys in " + data.schema() + ".keyed", details, figures, List.of());
    }

    private void measure(String column, Function<List<@Nullable String>, String> literal) {
        boolean trino = arena.dialect() == Dialect.TRINO;
        Map<String, Long> before = arena.statistics();
        double buildSeconds = arena.lake()
                        .require((trino
                                        ? "CALL system.create_key_index('keyed', ARRAY['%s'])"
                                        : "CREATE KEY INDEX ON keyed (%s)")
                                .formatted(column))
                        .millis()
                / 1000;
        Map<String, Long> after = arena.statistics();
        double rows = after.getOrDefault("keyIndex.indexedRows", 0L) - before.getOrDefault("keyIndex.indexedRows", 0L);
        figures.add(Report.Figure.atLeast(
                column + ": million keys indexed a second on each core",
                rows / 1e6 / buildSeconds / Runtime.getRuntime().availableProcessors(),
                2));
        figures.add(Report.Figure.atMost(
                column + ": bytes a key on disk", after.getOrDefault("keyIndex.diskBytes", 0L) / rows, 4));
        IntFunction<String> keys =
                count -> Stream.generate(unasked::pop).limit(count).map(literal).collect(joining(", "));
        lookUp(column, 1, keys, 10);
        lookUp(column, 10, keys, 5);
        if (column.equals("k")) {
            merge(keys);
        }
        arena.lake().require(trino ? "CALL system.drop_key_index('keyed')" : "DROP KEY INDEX ON keyed");
    }

    private void lookUp(String column, int count, IntFunction<String> keys, double target) {
        record Round(Arena.Pair pair, Answer bloom) {}
        List<Round> all = Stream.generate(() -> {
                    String query =
                            "SELECT * FROM keyed WHERE %s IN (%s) ORDER BY k".formatted(column, keys.apply(count));
                    Arena.Pair pair = arena.race(query);
                    return new Round(
                            pair,
                            Arena.check(
                                    query, pair.peer(), arena.peer().require(query.replace("keyed", "keyed_bloom"))));
                })
                .limit(rounds)
                .toList();
        report(
                column + ": " + count + (count == 1 ? " key" : " keys"),
                all.stream().map(Round::pair).toList(),
                Math.round(Statistics.median(all, round -> round.bloom().millis())),
                target);
    }

    /** The two sides take turns on one table, with other keys, and each must change just its own. */
    private void merge(IntFunction<String> keys) {
        Function<SqlSession, Answer> upsert = session -> {
            String list = keys.apply(MERGED_KEYS);
            Answer answer = session.require(
                    "MERGE INTO keyed t USING (SELECT CAST(n AS bigint) n FROM (VALUES %s) v(n)) s ON t.k = s.n WHEN MATCHED THEN UPDATE SET l_quantity = -1 WHEN NOT MATCHED THEN INSERT (k) VALUES (s.n)"
                            .formatted(list));
            String changed = arena.peer()
                    .require("SELECT count(*) FROM keyed WHERE l_quantity = -1 AND k IN (%s)".formatted(list))
                    .value();
            if (Integer.parseInt(changed) != MERGED_KEYS) {
                throw new SandboxException("A MERGE changed " + changed + " rows");
            }
            return answer;
        };
        report(
                "MERGE of " + MERGED_KEYS + " keys",
                Stream.generate(() -> new Arena.Pair(upsert.apply(arena.peer()), upsert.apply(arena.lake())))
                        .limit(Math.min(rounds, MAX_MERGES))
                        .toList(),
                "",
                3);
    }

    private void report(String name, List<Arena.Pair> pairs, Object bloomMillis, double target) {
        double peer = Statistics.median(pairs, pair -> pair.peer().millis());
        double lake = Statistics.median(pairs, pair -> pair.lake().millis());
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("query", name);
        row.put("peer ms", Math.round(peer));
        row.put("with Bloom filters", bloomMillis);
        row.put("index ms", Math.round(lake));
        System.err.println(row);
        details.add(row);
        figures.add(Report.Figure.atLeast(name + ", speed-up", peer / lake, target));
    }
}
