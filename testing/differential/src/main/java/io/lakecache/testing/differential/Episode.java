package io.lakecache.testing.differential;

import io.lakecache.testing.differential.Subject.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A fact table and two dimensions, queried between random changes. */
final class Episode {
    private static final int QUERIES_PER_CHANGE = 10;
    private static final List<String> COLUMNS = List.of("id", "k", "s", "d", "m", "ts", "r.x", "r");

    /** Over the fact table {@code f} and a dimension {@code e}. */
    private static final List<String> JOINS = List.of(
            "SELECT $columns, e.v FROM $fact f JOIN $dimension e ON f.k = e.ek WHERE $on",
            "SELECT $columns FROM $fact f JOIN $dimension e ON f.k = e.ek WHERE $on AND $filter",
            "SELECT $columns FROM $fact f JOIN $dimension e ON f.s = e.es WHERE $on",
            "SELECT $columns FROM $fact f JOIN $dimension e ON f.d = e.ed WHERE $on",
            "SELECT $columns FROM $fact f JOIN $dimension e ON f.k = e.ek AND f.id % 3 = e.v % 3 WHERE $on",
            "SELECT $columns FROM $fact f JOIN $dimension e ON $alike WHERE $on",
            "SELECT $columns FROM $fact f WHERE k IN (SELECT ek FROM $dimension e WHERE $on)",
            "SELECT $columns FROM $fact f WHERE $filter AND k NOT IN (SELECT ek FROM $dimension e WHERE $on)",
            "SELECT $columns, e.v FROM $fact f LEFT JOIN $dimension e ON f.k = e.ek AND $on WHERE $filter",
            "SELECT e.v, $columns FROM $dimension e LEFT JOIN $fact f ON f.k = e.ek WHERE $on",
            "SELECT e.v FROM $dimension e WHERE $on AND NOT EXISTS (SELECT 1 FROM $fact f WHERE f.k = e.ek)",
            "SELECT e.v FROM $dimension e WHERE $on AND ek NOT IN (SELECT k FROM $fact f WHERE id < 400)",
            "SELECT e.v, c FROM (SELECT k, count(*) c FROM $fact GROUP BY k) f JOIN $dimension e ON f.k = e.ek WHERE $on",
            "SELECT $columns FROM $fact f JOIN $dimension e ON f.k = e.ek JOIN $outer o ON e.v = o.ov WHERE o.name = 'a'",
            "SELECT $columns FROM $fact f WHERE k = (SELECT max(ek) FROM $dimension e WHERE $on)");

    private final Subject subject;
    private final Random random;
    private final Filters filters;
    private final String fact;
    private final String dimension;
    private final String outer;
    private final List<String> joins;
    private final List<String> snapshots = new ArrayList<>();
    private boolean widened;

    Episode(Subject subject, long seed) {
        this.subject = subject;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.filters = new Filters(random);
        this.fact = subject.newTableName();
        this.dimension = subject.newTableName();
        this.outer = subject.newTableName();
        this.joins = Stream.generate(() -> filters.pick(JOINS)
                        .replace("$on", "e.v % 20 = " + random.nextInt(4))
                        .replace("$filter", filters.next()))
                .limit(3)
                .toList();
    }

    /** Returns how many of the queries hit a cache. */
    int run(int queries) {
        subject.execute(spell(Phrase.CREATE, fact, factRows(3_000)));
        subject.execute(spell(Phrase.CREATE, dimension, dimensionRows(100)));
        subject.execute(spell(
                Phrase.CREATE,
                outer,
                "SELECT n ov, CASE WHEN n % 4 = 0 THEN 'a' ELSE 'b' END name FROM " + spell(Phrase.NUMBERS, 12)));
        int hits = 0;
        for (int query = 0; query < queries; query++) {
            if (query % QUERIES_PER_CHANGE == QUERIES_PER_CHANGE - 1) {
                change();
            }
            hits += subject.compare(query(), random.nextInt(12) == 0 ? "America/Los_Angeles" : "UTC") ? 1 : 0;
        }
        return hits;
    }

    private String query() {
        boolean join = random.nextInt(3) == 0;
        String version = !join && !snapshots.isEmpty() && random.nextInt(6) == 0
                ? " FOR VERSION AS OF " + filters.pick(snapshots)
                : "";
        return (join ? filters.pick(joins) : "SELECT $columns FROM $fact" + version + " WHERE " + filters.next())
                .replace("$columns", filters.pick(COLUMNS) + " c1, " + filters.pick(COLUMNS) + " c2")
                .replace("$alike", spell(Phrase.NOT_DISTINCT, "f.k", "e.ek"))
                .replace("$fact", fact)
                .replace("$dimension", dimension)
                .replace("$outer", outer);
    }

    private void change() {
        snapshots.add(subject.execute(spell(Phrase.SNAPSHOT, fact)));
        String alter = "ALTER TABLE " + fact;
        List<String> statements = switch (random.nextInt(11)) {
            case 0, 1 ->
                List.of("INSERT INTO %s (id, k, s, d, m, ts, r) %s"
                        .formatted(fact, factRows(500 + random.nextInt(2_500))));
            case 2 -> List.of("DELETE FROM %s WHERE id %% 7 = %d".formatted(fact, random.nextInt(7)));
            case 3 -> List.of("UPDATE %s SET k = k + 1 WHERE %s".formatted(fact, filters.next()));
            case 4 -> List.of("INSERT INTO %s %s".formatted(dimension, dimensionRows(30)));
            case 5 -> List.of("UPDATE %s SET ek = ek + 3 WHERE v %% 3 = %d".formatted(dimension, random.nextInt(3)));
            case 6 ->
                List.of("UPDATE %s SET name = CASE WHEN ov %% 4 = %d THEN 'a' ELSE 'b' END"
                        .formatted(outer, random.nextInt(4)));
            case 7 -> List.of(spell(Phrase.ROLL_BACK, fact, snapshots.get(0)));
            case 8 -> List.of(spell(Phrase.COMPACT, fact));
            case 9 ->
                widened
                        ? List.of(
                                alter + " RENAME COLUMN id TO t",
                                alter + " RENAME COLUMN k TO id",
                                alter + " RENAME COLUMN t TO k")
                        : widen();
            default -> List.of(alter + " DROP COLUMN m", alter + " ADD COLUMN m decimal(22, 2)");
        };
        statements.forEach(subject::execute);
    }

    private List<String> widen() {
        widened = true;
        return List.of(spell(Phrase.WIDEN, fact, "k"));
    }

    private String factRows(int count) {
        return """
                SELECT CAST(n AS bigint) id, CAST(nullif(n * %d %% 301, 0) AS integer) k, %s s, %s d, CAST(n * %d %% 400 * 0.25 AS decimal(22, 2)) m, %s ts,
                    CASE WHEN n %% 13 <> 0 THEN %s END r
                FROM %s""".formatted(
                        1 + random.nextInt(100),
                        text("n * " + (1 + random.nextInt(100))),
                        real("n"),
                        1 + random.nextInt(50),
                        spell(Phrase.INSTANT, "1709942400 + n * 97"),
                        spell(Phrase.STRUCT, "n % 60"),
                        spell(Phrase.NUMBERS, count));
    }

    private String dimensionRows(int count) {
        return "SELECT CAST(CASE WHEN n %% 41 <> 0 THEN n * %d %% 301 END AS integer) ek, %s es, %s ed, CAST(n AS bigint) v FROM %s"
                .formatted(1 + random.nextInt(100), text("n * 7"), real("n * 10"), spell(Phrase.NUMBERS, count));
    }

    private String text(String number) {
        return "CASE %1$s %% 50 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN '😀' WHEN 3 THEN 'É' ELSE 'é' END || CAST(%1$s %% 1000 AS %2$s)"
                .formatted(number, spell(Phrase.TEXT_TYPE));
    }

    private static String real(String number) {
        return "CASE %1$s %% 200 WHEN 0 THEN CAST('NaN' AS double) WHEN 1 THEN NULL WHEN 10 THEN CAST('-0.0' AS double) WHEN 20 THEN 0e0 ELSE %1$s * 1e0 END"
                .formatted(number);
    }

    private String spell(Phrase phrase, Object... arguments) {
        return subject.spell(phrase).formatted(arguments);
    }
}
