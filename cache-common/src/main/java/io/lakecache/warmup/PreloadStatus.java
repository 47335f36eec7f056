package io.lakecache.warmup;

import static java.util.stream.Collectors.joining;

import io.lakecache.fetch.WarmupReport;
import io.lakecache.sql.TablePattern;
import io.lakecache.table.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a cluster's preload list is cached. It is stored for other clusters to read, so these records are a stored format. */
record PreloadStatus(List<TablePattern> list, List<TablePattern> configured, List<Table> tables, String usage) {
    static final PreloadStatus EMPTY = new PreloadStatus(List.of(), List.of(), List.of(), "");

    enum State {
        /** It has not been loaded since it, the nodes or the cache last changed. */
        PENDING,
        LOADING,
        LOADED,
        PARTIAL,
        FAILED
    }

    /** The partitions are as of the last load. */
    record Table(
            List<String> name,
            State state,
            List<Part> partitions,
            @Nullable Long loadedMillis,
            String message) {
        static Table pending(List<String> name) {
            return new Table(name, State.PENDING, List.of(), null, "");
        }

        Table in(State other, String why) {
            return new Table(name, other, partitions, loadedMillis, why);
        }

        Table loaded(WarmupReport report, Instant now) {
            String shortfall = Figures.shortfall(report.total());
            return new Table(
                    name,
                    shortfall.isEmpty() ? State.LOADED : State.PARTIAL,
                    report.byPartition().entrySet().stream()
                            .map(part -> new Part(
                                    part.getKey(),
                                    part.getValue().wantedBytes(),
                                    part.getValue().cachedBytes()))
                            .toList(),
                    now.toEpochMilli(),
                    shortfall);
        }
    }

    /** The name is empty for a table without partitions. */
    record Part(String name, long totalBytes, long cachedBytes) {}

    List<Row> rows(String cluster) {
        List<Row> rows = new ArrayList<>();
        for (Table table : tables) {
            List<String> name = table.name();
            for (Part part : table.partitions().isEmpty() ? List.of(new Part("", 0, 0)) : table.partitions()) {
                boolean whole = table.state() == State.PARTIAL && part.cachedBytes() == part.totalBytes();
                rows.add(Row.of(
                        cluster,
                        name.get(0),
                        String.join(".", name.subList(Math.min(1, name.size() - 1), name.size() - 1)),
                        name.get(name.size() - 1),
                        part.name().isEmpty() ? null : part.name(),
                        (whole ? State.LOADED : table.state()).name(),
                        part.totalBytes(),
                        part.cachedBytes(),
                        table.loadedMillis() == null ? null : Instant.ofEpochMilli(table.loadedMillis()),
                        whole || table.message().isEmpty() ? null : table.message()));
            }
        }
        return rows;
    }

    Row summary(String cluster) {
        List<Part> parts =
                tables.stream().flatMap(table -> table.partitions().stream()).toList();
        return Row.of(
                cluster,
                list.stream().map(TablePattern::toString).collect(joining(",")),
                (long) tables.size(),
                tables.stream().filter(table -> table.state() == State.LOADED).count(),
                parts.stream().mapToLong(Part::totalBytes).sum(),
                parts.stream().mapToLong(Part::cachedBytes).sum(),
                usage.isEmpty() ? null : usage);
    }
}
