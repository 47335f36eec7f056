package io.lakecache.spark.plan;

import io.lakecache.config.KeyIndex;
import io.lakecache.filter.Term;
import io.lakecache.index.KeyHash;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.joins.JoinFilter;
import io.lakecache.spark.joins.JoinKeys;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.read.ScanKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Finds the keys that a scan asks of its table's index. */
final class IndexLookup {
    private IndexLookup() {}

    /** Empty unless the scan reads the key's columns, and builds the index or is filtered to a few keys. */
    static Optional<ScanKey> of(
            ScanSpec spec, List<? extends Attribute> output, Terms describer, List<Term> conjuncts, JoinKeys joinKeys) {
        KeyIndex index = spec.index();
        List<Attribute> columns = index == null
                ? List.of()
                : index.columns().stream()
                        .flatMap(name -> output.stream()
                                .filter(column -> column.name().equalsIgnoreCase(name)
                                        && Terms.hasPlainEquality(column.dataType())
                                        && describer.id(column).isPresent())
                                .limit(1))
                        .map(Attribute.class::cast)
                        .toList();
        if (index == null || columns.size() < index.columns().size()) {
            return Optional.empty();
        }
        List<Fingerprint> subjects = columns.stream()
                .map(column -> describer.id(column).orElseThrow())
                .toList();
        Optional<List<Long>> wanted = spec.buildsIndex()
                ? Optional.of(List.of())
                : KeyHash.wanted(conjuncts, subjects)
                        .or(() -> KeyHash.wanted(
                                Stream.concat(
                                                conjuncts.stream(),
                                                spec.joins().stream()
                                                        .flatMap(join -> joined(join, columns, describer, joinKeys)))
                                        .toList(),
                                subjects));
        return wanted.map(hashes ->
                new ScanKey(index, columns.stream().map(output::indexOf).toList(), subjects, hashes));
    }

    /** What a join says of those of the key's columns that it compares as they are. */
    private static Stream<Term> joined(JoinFilter join, List<Attribute> columns, Terms describer, JoinKeys joinKeys) {
        List<Integer> places = IntStream.range(0, join.probeKeys().size())
                .filter(place -> columns.stream().anyMatch(join.probeKeys().get(place)::semanticEquals))
                .boxed()
                .toList();
        return places.isEmpty()
                ? Stream.empty()
                : joinKeys.rows(join).stream()
                        .flatMap(rows -> places.stream().flatMap(place -> {
                            Expression column = join.probeKeys().get(place);
                            return describer
                                    .points(
                                            column,
                                            rows.stream()
                                                    .filter(row -> !row.isNullAt(place))
                                                    .map(row -> row.get(place, column.dataType()))
                                                    .toList())
                                    .stream();
                        }));
    }
}
