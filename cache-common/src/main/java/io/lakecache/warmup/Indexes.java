package io.lakecache.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.config.KeyIndex;
import io.lakecache.config.Layer;
import io.lakecache.index.IndexedRange;
import io.lakecache.sql.Position;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.state.StateDocument;
import io.lakecache.table.Row;
import io.lakecache.warmup.IndexDefinitions.Definition;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Creates, drops and lists key indexes. */
record Indexes(
        WarmupSettings settings,
        StateDocument<IndexDefinitions> definitions,
        WarmupEngine engine,
        IndexKeeper keeper,
        Clock clock) {
    private static final int MAX_INDEXES = 1_000;
    private static final int MAX_COLUMNS = 16;

    Optional<KeyIndex> find(List<String> table) throws IOException {
        Optional<IndexDefinitions> seen = definitions.lastSeen();
        return (seen.isPresent() ? seen.get() : definitions.read())
                .find(table, engine.stateName())
                .map(Definition::index);
    }

    /** The index is built before it is defined, so a build that fails or is killed leaves none. */
    void create(Statement.CreateIndex create, WarmupSession session) throws IOException {
        List<String> table = session.qualify(create.table());
        if (session.version(table).isEmpty()) {
            throw create.table().position().error("Unknown table " + create.table());
        }
        if (exists(definitions.read(), create, table)) {
            return;
        }
        session.validate(Statement.CacheSelect.of(table, create.columns(), engine.dialect()));
        List<String> columns = columns(create, session.keyColumns(table));
        String location = create.persistence() != KeyIndex.Persistence.CLOUD_NATIVE
                ? ""
                : settings.sharedIndexLocation(create.table().position()) + "/"
                        + IndexedRange.nameOf(session.files(table).location());
        Definition index = new Definition(
                table,
                new KeyIndex(columns, create.persistence(), location),
                engine.stateName(),
                session.owner(),
                clock.millis());
        keeper.build(index, session);
        definitions.update(before -> exists(before, create, table) ? before : before.with(index));
    }

    void drop(Statement.DropIndex drop, WarmupSession session) throws IOException {
        List<String> table = session.qualify(drop.table());
        Definition index = definitions.read().find(table, engine.stateName()).orElse(null);
        if (index == null) {
            if (drop.ifExists()) {
                return;
            }
            throw drop.table().position().error(drop.table() + " has no key index");
        }
        String user = session.owner().user();
        if (!index.owner().user().equals(user) && !settings.administrators().contains(user)) {
            throw drop.table()
                    .position()
                    .error("Access denied: only its owner or an administrator may drop the key index of "
                            + drop.table());
        }
        IndexDefinitions left = definitions.update(before -> before.without(index));
        if (left.indexes().stream()
                .noneMatch(
                        other -> other.index().location().equals(index.index().location()))) {
            keeper.collect(index, Set::of);
        }
        if (session.version(table).isPresent()) {
            session.clear(new Clearing(Set.of(Layer.INDEX), session.files(table).folders()));
        }
    }

    /** Indexes the table's new files now, if it has an index. */
    void catchUp(List<String> table, WarmupSession session) throws IOException {
        definitions.read().find(table, engine.stateName()).ifPresent(index -> keeper.build(index, session));
    }

    List<Row> rows() throws IOException {
        return definitions.read().indexes().stream()
                .filter(index -> index.isOpenTo(engine.stateName()))
                .map(index -> {
                    Optional<String> failure = keeper.failure(index);
                    return Row.of(
                            String.join(".", index.table()),
                            String.join(", ", index.index().columns()),
                            index.index().persistence().name(),
                            index.owner().user(),
                            Instant.ofEpochMilli(index.createdMillis()),
                            failure.isPresent() ? "FAILED" : "ACTIVE",
                            failure.orElse(null));
                })
                .toList();
    }

    /** Throws if it exists and must not. The other engine's index can be taken over with one of this engine's. */
    private boolean exists(IndexDefinitions all, Statement.CreateIndex create, List<String> table) {
        boolean exists = all.find(table, engine.stateName())
                .filter(index -> index.engine().equals(engine.stateName()))
                .isPresent();
        if (exists && !create.ifNotExists()) {
            throw create.table().position().error(create.table() + " already has a key index");
        }
        if (!exists && all.indexes().size() >= MAX_INDEXES) {
            throw new StatementException("A cluster can have at most " + MAX_INDEXES + " key indexes");
        }
        return exists;
    }

    private static List<String> columns(Statement.CreateIndex create, List<WarmupSession.KeyColumn> known) {
        Position position = create.table().position();
        List<WarmupSession.KeyColumn> columns = create.columns().isEmpty()
                ? known.stream().filter(WarmupSession.KeyColumn::identifier).toList()
                : create.columns().stream()
                        .map(name -> known.stream()
                                .filter(column -> column.name().equalsIgnoreCase(name))
                                .findFirst()
                                .orElseThrow(() -> position.error(create.table() + " has no column " + name)))
                        .toList();
        if (columns.isEmpty()) {
            throw position.error(create.table() + " has no identifier fields. Name the key's columns");
        }
        if (columns.size() > MAX_COLUMNS || Set.copyOf(columns).size() < columns.size()) {
            throw position.error("A key can have at most " + MAX_COLUMNS + " columns, each once");
        }
        for (WarmupSession.KeyColumn column : columns) {
            if (!column.supported()) {
                throw position.error(
                        "The column %s is of type %s. A key can hold integers, decimals, text, bytes, booleans, dates and timestamps"
                                .formatted(column.name(), column.type()));
            }
        }
        return columns.stream().map(WarmupSession.KeyColumn::name).toList();
    }
}
