package io.lakecache.trino.hive;

import com.google.common.collect.Maps;
import io.lakecache.fetch.Extent;
import io.lakecache.fetch.FileLayout;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.scan.ScanRange;
import io.lakecache.trino.engine.Blocks;
import io.lakecache.trino.files.CatalogFiles;
import io.lakecache.trino.files.Layouts;
import io.lakecache.trino.files.ReadContext;
import io.lakecache.trino.scan.CountingPageSource;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the Parquet, ORC, CSV and text splits of one scan into ranges. Hive's readers give no offsets, so rows are counted,
 * and every read of a scan prunes alike.
 */
final class HiveRanges implements StockConnector.RangeOpener {
    private static final String PARQUET = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
    private static final String ORC = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
    private static final Set<String> CACHED_FORMATS = Set.of(
            PARQUET,
            ORC,
            "org.apache.hadoop.hive.serde2.OpenCSVSerde",
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");

    /** The table properties that change with a write, and mean nothing to a reader. */
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "transient_lastDdlTime|last_modified_.*|num(Files|Rows).*|(total|rawData)Size|COLUMN_STATS_ACCURATE|STATS_GENERATED.*|(trino|presto)_(query_id|version|created_by)|spark\\.sql\\.statistics\\..*");

    private final HiveFormat.Running hive;
    private final ConnectorPageSourceProvider stock;
    private volatile @Nullable Scan scan;

    /** What all the splits have in common. */
    private record Scan(
            HiveTableHandle table,
            List<ColumnHandle> pruningColumns,
            Fingerprint id,
            TupleDomain<ColumnHandle> implied,
            Pruning pruning) {}

    HiveRanges(HiveFormat.Running hive, ConnectorPageSourceProvider stock) {
        this.hive = hive;
        this.stock = stock;
    }

    @Override
    public Optional<DataRange> open(SplitRequest request, TupleDomain<ColumnHandle> implied) throws IOException {
        HiveSplit split = (HiveSplit) request.split();
        Map<String, String> properties = split.getSchema().serdeProperties();
        if (!CACHED_FORMATS.contains(split.getSchema().serializationLibraryName())
                || split.getSchema().isFullAcidTable()
                || Boolean.parseBoolean(properties.get("transactional"))
                || split.getAcidInfo().isPresent()
                || ((HiveTableHandle) request.table()).getTransaction().isTransactional()
                || split.getBucketConversion().isPresent()) {
            return Optional.empty();
        }
        Scan shared = scan(request, implied);
        Fingerprint.Builder context = context(split).add(shared.id());
        return hive.hooks()
                .files()
                .version(listedFile(request))
                .map(version -> hive.settings().decrypts() ? version.asConfidential() : version)
                .map(version -> new Counted(
                        new ScanRange(
                                version,
                                split.getStart(),
                                split.getLength(),
                                context.build(),
                                ScanRange.estimateRows(split.getEstimatedFileSize()),
                                shared.pruning()),
                        request,
                        shared,
                        stock));
    }

    @Override
    public List<Extent> extents(SplitRequest request, ReadContext context) {
        HiveSplit split = (HiveSplit) request.split();
        List<WantedColumn> columns = Stream.concat(
                        request.columns().stream().map(HiveColumnHandle.class::cast),
                        split.getBucketValidation().stream().flatMap(validation -> validation.bucketColumns().stream()))
                .filter(column -> column.getColumnType() == HiveColumnHandle.ColumnType.REGULAR)
                .map(column -> new WantedColumn(column.getBaseColumnName(), null))
                .toList();
        return List.of(new Extent(
                hive.hooks().files().opener(() -> listedFile(request), context),
                split.getStart(),
                split.getLength(),
                switch (split.getSchema().serializationLibraryName()) {
                    case PARQUET -> Layouts.parquet(columns, request.session());
                    case ORC -> Layouts.orc(columns, request.session());
                    default -> FileLayout.SEQUENTIAL;
                }));
    }

    @Override
    public boolean isCurrent(SplitRequest request) {
        HiveSplit split = (HiveSplit) request.split();
        try {
            return !hive.cachesListings()
                    || CatalogFiles.isUnchanged(
                            listedFile(request),
                            hive.fileSystems().create(request.session()).newInputFile(Location.of(split.getPath())));
        } catch (IOException _) {
            return false;
        }
    }

    /** What the metastore says of how a split's file is read. */
    static Fingerprint.Builder context(HiveSplit split) {
        Fingerprint.Builder context = Fingerprint.of("trino hive")
                .add(split.getSchema().serializationLibraryName())
                .add(Maps.filterKeys(
                        split.getSchema().serdeProperties(),
                        key -> !BOOKKEEPING.matcher(key).matches()))
                .add(new TreeMap<>(split.getHiveColumnCoercions()).toString())
                .add(split.getTableBucketNumber().orElse(-1));
        split.getPartitionKeys().forEach(key -> context.add(key.name()).add(key.value()));
        return context;
    }

    private TrinoInputFile listedFile(SplitRequest request) {
        return listedFile(hive.fileSystems().create(request.session()), (HiveSplit) request.split());
    }

    static TrinoInputFile listedFile(TrinoFileSystem files, HiveSplit split) {
        return files.newInputFile(
                Location.of(split.getPath()),
                split.getEstimatedFileSize(),
                Instant.ofEpochMilli(split.getFileModifiedTime()));
    }

    private Scan scan(SplitRequest request, TupleDomain<ColumnHandle> implied) {
        Scan known = scan;
        if (known == null || !known.implied().equals(implied)) {
            HiveTableHandle table = (HiveTableHandle) request.table();
            TupleDomain<HiveColumnHandle> pruning = DataRange.pruning(table.getCompactEffectivePredicate(), implied)
                    .filter((column, _) -> column.getColumnType() == HiveColumnHandle.ColumnType.REGULAR
                            && request.columns().contains(column));
            Map<String, String> domains = new HashMap<>();
            pruning.getDomains()
                    .orElseThrow()
                    .forEach((column, domain) -> domains.put(
                            new HiveColumns(table).id(column).orElseThrow().toString(),
                            Blocks.id(hive.hooks().blockSerde(), domain).toString()));
            known = new Scan(
                    new HiveTableHandle(
                            table.getSchemaName(),
                            table.getTableName(),
                            table.getPartitionColumns(),
                            table.getDataColumns(),
                            pruning,
                            TupleDomain.all(),
                            Optional.empty(),
                            Optional.empty(),
                            Optional.empty(),
                            table.getTransaction()),
                    List.copyOf(pruning.getDomains().orElseThrow().keySet()),
                    hive.settings().id(request.session()),
                    implied,
                    new Pruning(Fingerprint.of("pruning").add(domains).build(), true));
            scan = known;
        }
        return known;
    }

    private record Counted(ScanRange range, SplitRequest request, Scan scan, ConnectorPageSourceProvider stock)
            implements DataRange {
        /** A reader prunes only by columns that it is asked for, so every read asks for those. */
        @Override
        public ConnectorPageSource openReader(List<ColumnHandle> columns, boolean prune) {
            List<ColumnHandle> read = Stream.concat(
                            columns.stream(),
                            scan.pruningColumns().stream().filter(column -> !columns.contains(column)))
                    .toList();
            return new CountingPageSource(
                    request.reading(false, request.split(), scan.table(), read)
                            .withoutPageIndexes()
                            .open(stock),
                    columns.size());
        }
    }
}
