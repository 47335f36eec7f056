package io.lakecache.trino.warmup;

import com.google.common.collect.Lists;
import io.lakecache.config.Clearing;
import io.lakecache.fetch.FileLabels;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.health.PartitionHealth;
import io.lakecache.health.StoredFile;
import io.lakecache.metrics.Counts;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.table.Shape;
import io.lakecache.trino.scan.SplitWarmup;
import io.lakecache.trino.scan.WarmupScans;
import io.lakecache.warmup.Owner;
import io.lakecache.warmup.WarmupSession;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Warms by running the SELECT under EXPLAIN ANALYZE, as its user. That takes exactly the SELECT's rights, shows in the web
 * UI, and brings back the nodes' reports, which are connector metrics.
 */
record TrinoWarmupSession(TrinoWarmups catalog, Owner owner, ConnectorSession session) implements WarmupSession {
    private static final Pattern LINE = Pattern.compile("^line (\\d+):");

    /** A longer list would be widened to a range, or make too long a statement. */
    private static final int FILES_PER_STATEMENT = 900;

    private static final Duration MAX_QUEUED_FOR_CALLER = Duration.ofMinutes(1);
    private static final Duration MAX_QUEUED_IN_BACKGROUND = Duration.ofHours(1);

    @Override
    public List<String> qualify(TableReference table) {
        List<String> parts = table.parts().stream()
                .map(part -> part.toLowerCase(Locale.ENGLISH))
                .toList();
        if (parts.size() > 3 || (parts.size() == 1 && owner.namespace().isEmpty())) {
            throw table.position().error("Name the table as schema.table or catalog.schema.table, not as " + table);
        }
        // Within a catalog's own function or procedure, schema.table can only mean that catalog.
        List<String> name = switch (parts.size()) {
            case 1 -> List.of(owner.catalog(), owner.namespace().getFirst(), parts.getFirst());
            case 2 -> List.of(catalog.name(), parts.getFirst(), parts.getLast());
            default -> parts;
        };
        if (!name.getFirst().equals(catalog.name())) {
            throw table.position()
                    .error("%s is not in the catalog %s. Each Lakecache catalog warms its own tables"
                            .formatted(String.join(".", name), catalog.name()));
        }
        return name;
    }

    @Override
    public List<String> schemas(List<String> parent) {
        return tables().schemas();
    }

    @Override
    public List<String> tables(List<String> schema) {
        return tables().tables(schema.getLast());
    }

    @Override
    public Optional<String> version(List<String> table) {
        return tables().version(name(table));
    }

    @Override
    public TableFiles files(List<String> table) {
        return tables().files(name(table));
    }

    @Override
    public List<KeyColumn> keyColumns(List<String> table) {
        return tables().keyColumns(name(table));
    }

    @Override
    public void validate(CacheSelect select) {
        List<String> table = qualify(select.table());
        explain("(TYPE VALIDATE)", select, UUID.randomUUID().toString(), _ -> {});
        if (!tables().exists(name(table))) {
            throw select.table()
                    .position()
                    .error(select.table() + " is a view or a system table. Only a table can be warmed");
        }
    }

    @Override
    public WarmupReport warm(CacheSelect select, Warming warming, IntConsumer progress) {
        return warm(select, warming, new NewestFirst(), Optional.empty(), progress);
    }

    @Override
    public WarmupReport warmFiles(CacheSelect select, Warming warming, Map<String, String> partitions) {
        return warm(select, warming, FileLabels.of(partitions), Optional.empty(), _ -> {});
    }

    @Override
    public List<StoredFile> storedFiles(List<String> table) {
        return tables().storedFiles(name(table));
    }

    @Override
    public void compact(List<String> table, List<PartitionHealth> partitions, WarmupOptions options) {
        tables().partitions(name(table)).checkCompactable(table);
        List<String> files = partitions.stream()
                .flatMap(health -> health.untidy().stream())
                .map(file -> Dialect.TRINO.literal(file.location()))
                .toList();
        for (List<String> some : Lists.partition(files, FILES_PER_STATEMENT)) {
            run(
                    "ALTER TABLE %s EXECUTE optimize(file_size_threshold => '1TB') WHERE \"$path\" IN (%s)"
                            .formatted(Dialect.TRINO.quote(table), String.join(", ", some)),
                    UUID.randomUUID().toString(),
                    options,
                    _ -> {});
        }
    }

    WarmupReport warm(
            CacheSelect select,
            Warming warming,
            FileLabels files,
            Optional<WarmupScans.Replay> replay,
            IntConsumer progress) {
        List<String> table = qualify(select.table());
        if (!tables().exists(name(table))) {
            validate(select);
        }
        String plan = catalog.scans()
                .during(
                        new WarmupScans.Scan(name(table), warming, files, replay),
                        () -> explain("ANALYZE VERBOSE", select, warming.id(), progress));
        WarmupReport report = new WarmupReport();
        Pattern.compile(Pattern.quote(SplitWarmup.metricPrefix(warming)) + "([\\w.-]+)' = LongCount\\{total=(-?\\d+)}")
                .matcher(plan)
                .results()
                .forEach(metric -> report.add(metric.group(1), Long.parseLong(metric.group(2))));
        return report;
    }

    @Override
    public Map<String, Long> clear(Clearing clearing) {
        return catalog
                .clearNodes()
                .during(clearing, sql -> run(sql, UUID.randomUUID().toString(), WarmupOptions.NONE, _ -> {}))
                .stream()
                .collect(Collectors.toMap(List::getFirst, row -> Long.valueOf(row.getLast())));
    }

    @Override
    public void spreadBudgets() {
        clear(new Clearing(Set.of(), null));
    }

    @Override
    public boolean mayRun(CacheSelect select) {
        try {
            explain("(TYPE VALIDATE)", select, UUID.randomUUID().toString(), _ -> {});
            return true;
        } catch (TrinoException e) {
            if (e.getErrorCode().getType() != ErrorType.USER_ERROR
                    || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public Map<Long, Counts> filterCounts() {
        String table = Dialect.TRINO.quote(
                List.of(catalog.name(), TrinoWarmups.SCHEMA, Shape.CACHE_FILTER_COUNTS.tableName()));
        return NodeTables.filterCounts(run(
                "SELECT filter_number, name, sum(value) FROM " + table + " GROUP BY 1, 2",
                UUID.randomUUID().toString(),
                WarmupOptions.NONE,
                _ -> {}));
    }

    private String explain(String how, CacheSelect select, String token, IntConsumer progress) {
        try {
            return run("EXPLAIN " + how + "\n" + select.query(), token, select.options(), progress)
                    .getFirst()
                    .getFirst();
        } catch (TrinoException e) {
            // The line that we put in front is not the user's.
            throw new TrinoException(
                    e::getErrorCode,
                    LINE.matcher(e.getRawMessage())
                            .replaceFirst(line -> "line " + (Integer.parseInt(line.group(1)) - 1) + ":"),
                    e);
        }
    }

    private List<List<String>> run(String sql, String token, WarmupOptions options, IntConsumer progress) {
        Owner inCatalog = new Owner(
                owner.user(),
                catalog.name(),
                owner.catalog().equals(catalog.name()) ? owner.namespace() : List.of(),
                owner.timeZone(),
                owner.context());
        return catalog.loopback()
                .run(new Loopback.Query(
                        sql,
                        inCatalog,
                        session.getIdentity().getExtraCredentials(),
                        token,
                        options,
                        session instanceof BackgroundSession ? MAX_QUEUED_IN_BACKGROUND : MAX_QUEUED_FOR_CALLER,
                        progress));
    }

    private StockTables tables() {
        return new StockTables(catalog.stock(), session);
    }

    private static SchemaTableName name(List<String> table) {
        return new SchemaTableName(table.get(1), table.get(2));
    }
}
