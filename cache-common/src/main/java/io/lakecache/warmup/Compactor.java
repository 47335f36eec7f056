package io.lakecache.warmup;

import io.lakecache.fetch.Tally;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.health.HealthSettings;
import io.lakecache.health.PartitionHealth;
import io.lakecache.health.StoredFile;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.table.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows the health of a table, and has the engine compact the partitions that need it. */
record Compactor(HealthSettings settings, Warmer warmer, Indexes indexes, Dialect dialect) {
    private static final int MAX_SHOWN_PARTITIONS = 1_000;

    /** As many as one of Trino's writers can have open. */
    private static final int PARTITIONS_PER_COMMIT = 100;

    /** What a compaction did. */
    record Outcome(long partitions, long replacedFiles, long newFiles, long warmedBytes) {
        Row row() {
            return Row.of(partitions, replacedFiles, newFiles, warmedBytes);
        }

        String summary() {
            return "Partitions: %s, ReplacedFiles: %s, NewFiles: %s, WarmedSize: %s"
                    .formatted(partitions, replacedFiles, newFiles, Figures.bytes(warmedBytes));
        }
    }

    List<Row> health(TableReference name, WarmupSession session) {
        List<String> table = readable(name, session);
        List<PartitionHealth> worst = PartitionHealth.of(session.storedFiles(table), settings).stream()
                .limit(MAX_SHOWN_PARTITIONS)
                .toList();
        Map<String, Tally> cached = visit(
                        session,
                        table,
                        worst.stream().flatMap(health -> health.untidy().stream()),
                        Warming.Pages.COUNT,
                        WarmupOptions.NONE)
                .byPartition();
        return worst.stream()
                .map(health -> Row.of(
                        health.partition().name(),
                        health.score(),
                        health.dataFiles(),
                        health.smallFiles(),
                        health.deleteFiles(),
                        health.bytes(),
                        health.untidy().stream().mapToLong(StoredFile::bytes).sum(),
                        cached.getOrDefault(health.partition().name(), new Tally())
                                .cachedBytes()))
                .toList();
    }

    /** Returns the table's full name, or throws if the table cannot be compacted. */
    List<String> validate(Statement.Compact compact, WarmupSession session) {
        List<String> table = readable(compact.table(), session);
        session.compact(table, List.of(), compact.options());
        return table;
    }

    Outcome compact(Statement.Compact compact, WarmupSession session, IntConsumer progress) throws IOException {
        List<String> table = validate(compact, session);
        List<StoredFile> before = session.storedFiles(table);
        List<PartitionHealth> due = PartitionHealth.of(before, settings).stream()
                .filter(health -> health.score() > compact.score())
                .toList();
        if (due.isEmpty()) {
            return new Outcome(0, 0, 0, 0);
        }
        WarmupOptions options = WarmupOptions.NONE.with("parallelism", "1").overriddenBy(compact.options());
        for (int done = 0; done < due.size(); done += PARTITIONS_PER_COMMIT) {
            progress.accept(100 * done / due.size());
            session.compact(table, due.subList(done, Math.min(due.size(), done + PARTITIONS_PER_COMMIT)), options);
        }
        List<StoredFile> after = session.storedFiles(table);
        List<StoredFile> added = without(after, before);
        WarmupReport warmed = visit(session, table, added.stream(), Warming.Pages.FETCH, compact.options());
        if (warmer.allows(table)) {
            indexes.catchUp(table, session);
        }
        return new Outcome(
                due.size(),
                without(before, after).size(),
                added.size(),
                warmed.total().cachedBytes());
    }

    private List<String> readable(TableReference name, WarmupSession session) {
        List<String> table = session.qualify(name);
        if (session.version(table).isEmpty()) {
            throw name.position().error("Unknown table " + name);
        }
        session.validate(Statement.CacheSelect.of(table, List.of(), dialect));
        return table;
    }

    private WarmupReport visit(
            WarmupSession session,
            List<String> table,
            Stream<StoredFile> files,
            Warming.Pages pages,
            WarmupOptions options) {
        Map<String, String> partitions = files.collect(
                Collectors.toMap(StoredFile::location, file -> file.partition().name(), (first, again) -> first));
        return partitions.isEmpty() || !warmer.allows(table)
                ? new WarmupReport()
                : session.warmFiles(
                        Statement.CacheSelect.of(table, List.of(), dialect).with(options),
                        Warmer.warming(
                                UUID.randomUUID().toString(),
                                options.hold(warmer.clock().instant()),
                                options,
                                pages),
                        partitions);
    }

    private static List<StoredFile> without(List<StoredFile> files, List<StoredFile> others) {
        Set<String> locations = others.stream().map(StoredFile::location).collect(Collectors.toSet());
        return files.stream()
                .filter(file -> !locations.contains(file.location()))
                .toList();
    }
}
