package io.lakecache.warmup;

import io.lakecache.sql.Position;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TablePattern;
import io.lakecache.sql.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables to keep warm, and whose rights they are read with. */
record PreloadList(List<TablePattern> patterns, Owner owner) {
    /** A statement's list stands until the configuration names another one. */
    static Optional<PreloadList> current(Definitions definitions, WarmupSettings settings, WarmupEngine engine) {
        Definitions.Preload stored = definitions.preload();
        List<TablePattern> configured = settings.preloadTables();
        if (stored != null && (configured.isEmpty() || configured.equals(stored.replaced()))) {
            return stored.tables().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new PreloadList(stored.tables(), stored.owner()));
        }
        return configured.isEmpty()
                ? Optional.empty()
                : Optional.of(new PreloadList(configured, engine.serviceOwner()));
    }

    /** The full names that a pattern stands for. One without a wildcard need not exist. */
    static List<List<String>> expand(TablePattern pattern, WarmupSession session) {
        List<String> parts = session.qualify(new TableReference(pattern.parts(), Position.NONE));
        if (TablePattern.hasWildcard(parts.get(0))) {
            throw new StatementException("A preload list cannot have a wildcard for the catalog: " + pattern);
        }
        List<List<String>> names = List.of(List.of());
        for (int index = 0; index < parts.size(); index++) {
            String part = parts.get(index);
            boolean last = index == parts.size() - 1;
            names = names.stream()
                    .flatMap(parent -> (TablePattern.hasWildcard(part)
                                    ? (last ? session.tables(parent) : session.schemas(parent))
                                    : List.of(part))
                            .stream()
                                    .filter(child -> TablePattern.matches(part, child))
                                    .sorted()
                                    .map(child -> Stream.concat(parent.stream(), Stream.of(child))
                                            .toList()))
                    .toList();
        }
        return names;
    }
}
