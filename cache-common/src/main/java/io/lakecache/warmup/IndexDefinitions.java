package io.lakecache.warmup;

import io.lakecache.config.KeyIndex;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The key indexes of a cluster, in both engines. These records are a stored format.
 */
record IndexDefinitions(List<Definition> indexes) {
    static final IndexDefinitions EMPTY = new IndexDefinitions(List.of());

    /** {@code engine} is the {@link WarmupEngine#stateName} of the engine that keeps it up to date. */
    record Definition(List<String> table, KeyIndex index, String engine, Owner owner, long createdMillis) {
        /** Only segments on object storage are of use to the other engine. */
        boolean isOpenTo(String other) {
            return engine.equals(other) || index.persistence() == KeyIndex.Persistence.CLOUD_NATIVE;
        }

        boolean isOn(List<String> name) {
            return String.join("\0", table).equalsIgnoreCase(String.join("\0", name));
        }
    }

    /** The engine's own comes first. */
    Optional<Definition> find(List<String> table, String engine) {
        return indexes.stream()
                .filter(index -> index.isOn(table) && index.isOpenTo(engine))
                .max(Comparator.comparing(index -> index.engine().equals(engine)));
    }

    IndexDefinitions with(Definition added) {
        return new IndexDefinitions(
                Stream.concat(indexes.stream(), Stream.of(added)).toList());
    }

    IndexDefinitions without(Definition removed) {
        return new IndexDefinitions(
                indexes.stream().filter(index -> !index.equals(removed)).toList());
    }
}
