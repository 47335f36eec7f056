package io.lakecache.filter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.config.NodeSettings;
import io.lakecache.key.Fingerprint;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterPlannerTest {
    private static final Fingerprint SCOPE = Fingerprint.of("scope").build();
    private static final Term LIKE = new Term.Opaque(Fingerprint.of("like").build());
    private static final Term OTHER = new Term.Opaque(Fingerprint.of("other").build());

    @TempDir
    Path directory;

    private NodeCache cache;
    private long query;

    @BeforeEach
    void start() {
        cache = NodeCache.acquire(new NodeSettings(List.of(directory), 4096, Map.of()));
    }

    @AfterEach
    void stop() {
        cache.close();
    }

    @Test
    void theStablePartIsLearntOnTheSecondRunAndKnownAfterARestart() {
        assertThat(plan(after(1), LIKE).target()).isEmpty();
        assertThat(plan(after(2), LIKE).target()).containsExactly(LIKE.id());
        stop();
        start();
        assertThat(plan(LIKE, after(3), OTHER).target()).containsExactly(LIKE.id());
    }

    @Test
    void theWindowThatAllPanelsShareTodayIsNotTakenForTheStablePart() {
        Term expensive = oneOf("price", Range.greaterThan(Value.of(7)));
        List.of(LIKE, expensive).forEach(panel -> plan(after(1), until(9), panel));
        for (int other = 0; other < 4; other++) {
            plan(after(2), until(10), oneOf("x", Range.singleton(Value.of(other))));
        }
        assertThat(plan(after(2), until(10), LIKE).target()).containsExactly(LIKE.id());
        assertThat(plan(after(2), until(10), expensive).target()).containsExactly(expensive.id());
    }

    @Test
    void aTermSharedByChanceNeedsARunMore() {
        plan(LIKE, oneOf("x", Range.singleton(Value.of(1))));
        assertThat(plan(LIKE, oneOf("x", Range.singleton(Value.of(2)))).target())
                .isEmpty();
        assertThat(plan(LIKE, OTHER).target()).containsExactly(LIKE.id());
    }

    @Test
    void nullChecksAloneAreNoStablePart() {
        Term notNull = oneOf("x", Range.all());
        IntStream.range(0, 5)
                .forEach(run -> assertThat(plan(notNull, after(run)).target()).isEmpty());
    }

    @Test
    void valuesSortAsEnginesCompareThem() {
        assertThat(DoubleStream.of(
                                Double.NEGATIVE_INFINITY,
                                -1,
                                -Double.MIN_VALUE,
                                0,
                                0.5,
                                Double.POSITIVE_INFINITY,
                                Double.NaN)
                        .mapToObj(Value::of)
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(Value.of(-0.0)).isEqualTo(Value.of(0.0));
        assertThat(Stream.of("-1e30", "-1", "0", "1e19", "1e30")
                        .map(text -> Value.of(new BigDecimal(text).toBigInteger()))
                        .toList())
                .isSorted();
    }

    /** Over two columns of 0 to 5 and null, every row that a filter keeps is kept by each cover found for it. */
    @Test
    void coversNeverLoseARow() {
        Random random = new Random(1);
        Map<Fingerprint, Term> terms = new HashMap<>();
        int covers = 0;
        int unions = 0;
        for (int run = 0; run < 3_000; run++) {
            List<Term> filter = Stream.generate(() -> term(random, true))
                    .limit(1 + random.nextInt(2))
                    .toList();
            filter.forEach(term -> terms.put(term.id(), term));
            FilterPlan plan = plan(filter.toArray(Term[]::new));
            for (FilterPlan.Wider cover : plan.wider()) {
                List<Term> held = cover.holdsTarget()
                        ? plan.target().stream().map(terms::get).toList()
                        : filter;
                IntStream.range(0, 49)
                        .filter(row -> holds(held, row))
                        .forEach(row -> assertThat(cover.filters())
                                .anyMatch(ids ->
                                        holds(ids.stream().map(terms::get).toList(), row)));
                covers++;
                unions += cover.filters().size() > 1 ? 1 : 0;
            }
        }
        assertThat(covers).isGreaterThan(3_000);
        assertThat(unions).isGreaterThan(100);
    }

    private static Term term(Random random, boolean nest) {
        if (nest && random.nextInt(4) == 0) {
            return Term.AnyOf.of(
                    List.of(List.of(term(random, false)), List.of(term(random, false), term(random, false))));
        }
        Value bound = Value.of(random.nextInt(5));
        List<List<Range<Value>>> shapes = List.of(
                List.of(Range.lessThan(bound)),
                List.of(Range.atLeast(bound)),
                List.of(Range.singleton(bound)),
                List.of(Range.singleton(bound), Range.singleton(Value.of(5))));
        return Term.OneOf.ofRanges(
                Fingerprint.of(random.nextBoolean() ? "x" : "y").build(),
                shapes.get(random.nextInt(shapes.size())),
                random.nextInt(6) == 0);
    }

    private static boolean holds(List<Term> filter, int row) {
        return filter.stream().allMatch(term -> {
            if (term instanceof Term.OneOf oneOf) {
                int value = oneOf.subject().equals(Fingerprint.of("x").build()) ? row % 7 : row / 7;
                return value == 6 ? oneOf.nullAllowed() : oneOf.values().contains(Value.of(value));
            }
            return ((Term.AnyOf) term).branches().stream().anyMatch(branch -> holds(branch, row));
        });
    }

    private static Term after(long bound) {
        return oneOf("time", Range.greaterThan(Value.of(bound)));
    }

    private static Term until(long bound) {
        return oneOf("time", Range.lessThan(Value.of(bound)));
    }

    private static Term oneOf(String column, Range<Value> range) {
        return Term.OneOf.ofRanges(Fingerprint.of(column).build(), List.of(range), false);
    }

    private FilterPlan plan(Term... conjuncts) {
        return cache.filters().plan(new FilterPlanner.Scan("t", SCOPE, List.of(conjuncts), query++), Admission.DEFAULT);
    }
}
