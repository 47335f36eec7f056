package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sides of the suite {@code unseen}, and their tables: Lakecache, the peer of {@link Contest}, and the stock engine on S3 with no cache. */
final class Players implements AutoCloseable {
    private final Sandbox sandbox;
    private final Setup setup;
    private final String schema;
    private final Player ours;
    private final Player peer;
    private final @Nullable Player uncached;

    /** {@code resultCache} means the endpoint on Trino. */
    record Setup(Dialect dialect, Format format, double scale, boolean resultCache, boolean dataFrames) {}

    /** A table, and its name for each side. */
    record Table(Shape shape, Map<Player, String> names) {
        String name(Player player) {
            return requireNonNull(names.get(player));
        }

        Answer ask(Player player, Question question) {
            return player.ask(question, name(player));
        }

        List<Answer> askTogether(Player player, List<Question> questions) {
            return player.together(questions.stream()
                    .map(question -> question.sql(name(player)))
                    .toList());
        }
    }

    Players(Sandbox sandbox, Setup setup) throws IOException {
        if (setup.format() == Format.CSV || (setup.dataFrames() && setup.dialect() == Dialect.TRINO)) {
            throw new SandboxException("The suite unseen takes no CSV, and --data-frames only on Spark");
        }
        this.sandbox = sandbox;
        this.setup = setup;
        this.schema = "unseen_sf"
                + BigDecimal.valueOf(setup.scale())
                        .stripTrailingZeros()
                        .toPlainString()
                        .replace('.', '_');
        boolean iceberg = setup.format() == Format.ICEBERG;
        if (setup.dialect() == Dialect.TRINO) {
            ours = new Player.Trino("lake", setup.resultCache() ? sandbox::trinoEndpoint : sandbox::trino);
            peer = new Player.Trino("stock", sandbox::trino);
            uncached = iceberg ? new Player.Trino("uncached", sandbox::trino) : null;
        } else {
            Map<String, String> settings = SparkContest.settings(
                    Map.of("spark.lakecache.resultCache.enabled", Boolean.toString(setup.resultCache())));
            ours = new Player.Spark(sandbox.spark().lakecache(settings), false, setup.dataFrames());
            peer = new Player.Spark(
                    sandbox.spark().stock(SparkContest.peerSettings(sandbox)), true, setup.dataFrames());
            uncached = iceberg
                    ? new Player.Spark(sandbox.spark().stock(SparkContest.SETTINGS), false, setup.dataFrames())
                    : null;
        }
    }

    String name() {
        return "%s-%s%s%s"
                .formatted(
                        setup.dialect() == Dialect.TRINO ? "trino" : "spark",
                        format().label(),
                        setup.resultCache() ? "-results" : "",
                        setup.dataFrames() ? "-frames" : "");
    }

    Dialect dialect() {
        return setup.dialect();
    }

    Format format() {
        return setup.format();
    }

    Player ours() {
        return ours;
    }

    Player peer() {
        return peer;
    }

    boolean hasUncached() {
        return uncached != null;
    }

    Player uncached() {
        return requireNonNull(uncached);
    }

    /** The peer of writes, which must read its own files back from where Lakecache's side does. */
    Player writer() {
        return dialect() == Dialect.TRINO ? peer : uncached();
    }

    /** Loads and copies the table unless that was done. */
    Table open(Shape shape) throws IOException {
        Copy copy = new Copy(sandbox, schema, shape.table(), format());
        try (SqlSession trino = sandbox.trino()) {
            trino.require("CREATE SCHEMA IF NOT EXISTS stock." + schema);
            shape.load(trino, schema, setup.scale());
            if (format() != Format.ICEBERG && !copy.exists()) {
                write(shape, copy);
            }
            if (format() != Format.ICEBERG && dialect() == Dialect.TRINO) {
                copy.declare(
                        trino,
                        trino.require("DESCRIBE stock." + schema + "." + shape.table()).rows().stream()
                                .map(column -> column.get(0) + " "
                                        + requireNonNull(column.get(1)).replace("(6) with time zone", ""))
                                .collect(joining(", ", "(", ")")));
            }
        }
        Map<Player, String> names = new HashMap<>();
        all().forEach(player -> names.put(player, player.open(copy)));
        return new Table(shape, names);
    }

    /** The peer's cache fills in the round that does not count. */
    void warm(Table table) {
        String statement = "CACHE SELECT * FROM " + table.name(ours);
        if (dialect() == Dialect.SPARK) {
            ours.session().require(statement);
        } else {
            try (SqlSession endpoint = sandbox.trinoEndpoint()) {
                endpoint.require(statement);
            }
        }
    }

    void clear() {
        ours.session().require(dialect() == Dialect.TRINO ? "CALL lake.system.clear_cache()" : "CLEAR LAKECACHE");
    }

    /** To about a third of the bytes that the queries on the logs read. */
    void shrinkCaches() {
        Map.of("block-cache.max-size", 2000, "row-cache.max-size", 100, "row-cache.max-memory", 100)
                .forEach((setting, kilobytes) -> ours.session()
                        .require((dialect() == Dialect.TRINO
                                        ? "CALL lake.system.set_cache_setting('%s', '%.0fkB')"
                                        : "ALTER LAKECACHE SET %s = '%.0fkB'")
                                .formatted(setting, kilobytes * setup.scale())));
    }

    private void write(Shape shape, Copy copy) throws IOException {
        try (SqlSession own =
                peer instanceof Player.Spark ? null : sandbox.spark().stock(SparkContest.peerSettings(sandbox))) {
            SqlSession spark = own == null ? peer.session() : own;
            spark.require("SET spark.sql.files.maxRecordsPerFile = "
                    + (shape == Shape.SMALL_FILES ? Shape.ROWS_IN_A_SMALL_FILE : 0));
            copy.write(spark, format() == Format.DELTA ? shape.deletes(1) : List.of());
        }
    }

    private List<Player> all() {
        return uncached == null ? List.of(ours, peer) : List.of(ours, peer, uncached);
    }

    @Override
    public void close() {
        all().forEach(Player::close);
    }
}
