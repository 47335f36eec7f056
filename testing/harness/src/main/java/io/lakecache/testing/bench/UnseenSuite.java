package io.lakecache.testing.bench;

import io.lakecache.testing.bench.Timings.Stage;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows queries from their first run to their repeats, on tables of many shapes, and ranks where Lakecache loses time. */
final class UnseenSuite {
    private static final int ENGINE_WARM_UP_ROUNDS = 30;
    private static final List<String> OTHER_PARTS = List.of("clients", "small_caches", "writes");

    private final Players players;
    private final long seed;
    private final int rounds;
    private final Timings timings = new Timings();
    private int draws;

    private record Race(Answer peer, Answer ours) {}

    UnseenSuite(Players players, long seed, int rounds) {
        this.players = players;
        this.seed = seed;
        this.rounds = rounds;
    }

    /** {@code only} names shapes and other parts, or is empty for all. */
    Report run(List<String> only) throws IOException {
        List<String> parts = Stream.concat(Stream.of(Shape.values()).map(Shape::table), OTHER_PARTS.stream())
                .toList();
        if (!parts.containsAll(only)) {
            throw new SandboxException("--only takes some of " + parts);
        }
        List<String> chosen = only.isEmpty() ? parts : only;
        Players.Table tiny = players.open(Shape.TINY);
        for (int round = 0; round < ENGINE_WARM_UP_ROUNDS; round++) {
            for (Question question : Questions.on(Shape.TINY)) {
                live(draw(question), tiny, players.peer(), round, new Timings(), "");
            }
        }
        for (Shape shape : Shape.values()) {
            if (chosen.contains(shape.table())) {
                shape(shape);
            }
        }
        if (chosen.contains("clients")) {
            clients(players.open(Shape.LOGS));
        }
        if (chosen.contains("writes") && players.format() == Format.ICEBERG) {
            writes(players.open(Shape.DELETES));
        }
        if (chosen.contains("small_caches") && players.hasUncached()) {
            smallCaches(players.open(Shape.LOGS));
        }
        return timings.report("Unseen inputs on " + players.name());
    }

    private void shape(Shape shape) throws IOException {
        Players.Table table = players.open(shape);
        players.warm(table);
        for (Question question : Questions.on(shape)) {
            String name = shape.table() + ": " + question.name();
            measure(name, (round, log) -> live(draw(question), table, players.peer(), round, log, name));
        }
        if (players.hasUncached()) {
            Question first = Questions.on(shape).getFirst();
            String name = shape.table() + ": " + first.name();
            measure(name, (round, log) -> {
                players.clear();
                Race race = race(draw(first), table, players.uncached(), round);
                log.add(name, Stage.COLD, race.peer().millis(), race.ours().millis());
            });
        }
    }

    /** A query's first four runs. The second or the third learns. */
    private void live(Question question, Players.Table table, Player peer, int round, Timings log, String name) {
        Race first = race(question, table, peer, round);
        Race second = race(question, table, peer, round + 1);
        Supplier<Answer> again =
                () -> Arena.check(question.toString(), first.peer(), table.ask(players.ours(), question));
        double third = again.get().millis();
        log.add(name, Stage.FIRST, first.peer().millis(), first.ours().millis());
        log.add(
                name,
                Stage.LEARNING,
                second.peer().millis(),
                Math.max(second.ours().millis(), third));
        log.add(name, Stage.REPEAT, second.peer().millis(), again.get().millis());
    }

    /** Who goes first alternates, since in one JVM the first pays for compiling the query. */
    private Race race(Question question, Players.Table table, Player peer, int turn) {
        Answer ours = turn % 2 == 0 ? table.ask(players.ours(), question) : null;
        Answer expected = table.ask(peer, question);
        Arena.check(question.toString(), expected, expected);
        return new Race(
                expected,
                Arena.check(question.toString(), expected, ours != null ? ours : table.ask(players.ours(), question)));
    }

    /** All clients start at once, four on each query. The time is that of the last. */
    private void clients(Players.Table table) {
        players.warm(table);
        String name = "logs: " + Player.CLIENTS + " clients";
        measure(name, (round, log) -> {
            List<Question> questions = Stream.of(0, 1, 3, 5)
                    .map(Questions.on(Shape.LOGS)::get)
                    .flatMap(question -> Collections.nCopies(Player.CLIENTS / 4, draw(question)).stream())
                    .toList();
            List<Answer> expected = table.askTogether(players.peer(), questions);
            for (Stage stage : List.of(Stage.LEARNING, Stage.REPEAT)) {
                List<Answer> ours = table.askTogether(players.ours(), questions);
                IntStream.range(0, ours.size())
                        .forEach(client ->
                                Arena.check(questions.get(client).toString(), expected.get(client), ours.get(client)));
                log.add(name, stage, longest(expected), longest(ours));
            }
        });
    }

    /** The caches hold a fraction of what the queries read, so the peer is the engine with no cache. */
    private void smallCaches(Players.Table table) {
        players.clear();
        players.shrinkCaches();
        for (Question question :
                Stream.of(0, 3).map(Questions.on(Shape.LOGS)::get).toList()) {
            String name = "small caches: " + question.name();
            measure(name, (round, log) -> live(draw(question), table, players.uncached(), round, log, name));
        }
    }

    /** Each side writes a table of its own. */
    private void writes(Players.Table source) {
        List<String> statements = List.of(
                "CREATE TABLE $copy AS SELECT * FROM $source WHERE lot < 10",
                "INSERT INTO $copy SELECT * FROM $source WHERE lot = 10",
                "DELETE FROM $copy WHERE account = 7",
                "UPDATE $copy SET amount = 0 WHERE account = 8",
                "MERGE INTO $copy t USING (SELECT id FROM $source WHERE account = 9) s ON t.id = s.id WHEN MATCHED THEN DELETE",
                "SELECT count(*), sum(amount) FROM $copy");
        players.warm(source);
        List<Player> both = List.of(players.ours(), players.writer());
        measure("writes: CREATE", (round, log) -> {
            both.forEach(player -> player.session().require(write("DROP TABLE IF EXISTS $copy", source, player)));
            for (String statement : statements) {
                List<Answer> answers = new ArrayList<>();
                (round % 2 == 0 ? both : both.reversed())
                        .forEach(player -> answers.add(player.session().require(write(statement, source, player))));
                List<Answer> inOrder = round % 2 == 0 ? answers : answers.reversed();
                Arena.check(statement, inOrder.getLast(), inOrder.getFirst());
                log.add(
                        "writes: " + statement.split(" ", 2)[0],
                        Stage.FIRST,
                        inOrder.getLast().millis(),
                        inOrder.getFirst().millis());
            }
        });
    }

    private String write(String statement, Players.Table source, Player player) {
        return statement
                .replace("$copy", "$source_by_" + (player.equals(players.ours()) ? "lakecache" : "peer"))
                .replace("$source", source.name(player));
    }

    private interface Round {
        void run(int round, Timings log);
    }

    /** One round more than counts comes first. */
    private void measure(String name, Round round) {
        round.run(1, new Timings());
        IntStream.range(0, rounds).forEach(number -> round.run(number, timings));
        System.err.println(timings.row(name).values());
    }

    private Question draw(Question question) {
        return question.draw(players.dialect(), seed, draws++);
    }

    private static double longest(List<Answer> answers) {
        return answers.stream().mapToDouble(Answer::millis).max().orElseThrow();
    }
}
