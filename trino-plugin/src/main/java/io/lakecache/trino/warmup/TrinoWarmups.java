package io.lakecache.trino.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakecache.NodeCache;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.config.KeyIndex;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.health.HealthSettings;
import io.lakecache.key.Fingerprint;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.state.StateFiles;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.trino.config.WarmupConfig;
import io.lakecache.trino.files.RemoteStateFiles;
import io.lakecache.trino.scan.ScanPolicy;
import io.lakecache.trino.scan.ScanServices;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.WarmupScans;
import io.lakecache.warmup.HotFilter;
import io.lakecache.warmup.Owner;
import io.lakecache.warmup.WarmupEngine;
import io.lakecache.warmup.WarmupService;
import io.lakecache.warmup.WarmupSession;
import io.lakecache.warmup.WarmupSettings;
import io.trino.filesystem.Location;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.security.ConnectorIdentity;
import java.net.URLEncoder;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One catalog's warm-up service, and Trino as that service sees it. */
public final class TrinoWarmups implements WarmupEngine, ScanPolicy, AutoCloseable {
    static final String SCHEMA = "system";

    private final String name;
    private final StockConnector stock;
    private final ScanServices services;
    private final Loopback loopback;
    private final ClearNodesFunction clearNodes;
    private final RunningCalls calls = new RunningCalls();
    private final Owner serviceOwner;
    private final HealthSettings health;
    private final WarmupService service;

    public TrinoWarmups(
            String name, WarmupConfig config, WarmupSettings settings, StockConnector stock, ScanServices services) {
        this.name = name;
        this.stock = stock;
        this.services = services;
        this.loopback = new Loopback(config, name, services.self());
        this.clearNodes = new ClearNodesFunction(name, services.cache().budgets());
        this.serviceOwner = new Owner(config.getUser().orElse("lakecache"), name, List.of(), "UTC", Map.of());
        this.health = settings.health();
        this.service = new WarmupService(settings, this, Clock.systemUTC());
        if (services.self().isCoordinator()) {
            service.start();
        }
    }

    public Set<SystemTable> tables() {
        return Stream.of(
                        Shape.TABLES.stream().map(shape -> ShapeTable.ofService(shape, service)),
                        Shape.REPORTS.stream().map(shape -> ShapeTable.ofReport(shape, this)),
                        NodeTables.all(services.cache(), services.self().getNodeIdentifier()))
                .<SystemTable>flatMap(tables -> tables)
                .collect(Collectors.toSet());
    }

    /** For the metadata of one transaction. */
    public ConnectorMetadata gate(ConnectorMetadata metadata) {
        return health.throttlesWrites() ? new WriteGate(name, stock, health).guard(metadata) : metadata;
    }

    public Set<Procedure> procedures() {
        return new Procedures(this).all();
    }

    public Set<ConnectorTableFunction> functions() {
        return Set.of(new CacheSelectFunction(), new TableHealthFunction(), clearNodes);
    }

    /** Empty for a function that is not ours. */
    public Optional<ConnectorSplitSource> splits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        if (function instanceof FunctionCall) {
            calls.begin(transaction, session);
        }
        return function instanceof FunctionCall call
                ? Optional.of(new FixedSplitSource(call.nodes(services).stream()
                        .map(node -> new NodeSplit(node.getHostAndPort()))
                        .toList()))
                : Optional.empty();
    }

    public TableFunctionSplitProcessor process(FunctionCall call, ConnectorSession session) {
        return calls.add(session, new CallProcessor(call.shape(), session, () -> call.run(this, services, session)));
    }

    /** Cancels the calls of a transaction that has ended. */
    public void end(ConnectorTransactionHandle transaction) {
        calls.end(transaction);
    }

    @Override
    public boolean allows(SchemaTableName table) {
        return service.allows(fullName(table));
    }

    @Override
    public Optional<KeyIndex> keyIndex(SchemaTableName table) {
        return service.keyIndex(fullName(table));
    }

    @Override
    public void noteFilter(
            ConnectorSession session,
            SchemaTableName table,
            StockConnector.TableColumns columns,
            Fingerprint filter,
            Supplier<WarmupScans.Replay> scan) {
        if (service.isAdaptive()) {
            service.noteFilter(fullName(table), filter, () -> {
                WarmupScans.Replay replay = scan.get();
                Statement.CacheSelect select = Statement.CacheSelect.of(
                                fullName(table),
                                replay.columns().stream()
                                        .map(columns::baseName)
                                        .distinct()
                                        .toList(),
                                Dialect.TRINO)
                        .with(WarmupOptions.NONE.with("parallelism", "1"));
                return new HotFilter(
                        owner(session),
                        columns.version().orElse(null),
                        (owners, warming) -> ((TrinoWarmupSession) owners)
                                .warm(select, warming, new NewestFirst(), Optional.of(replay), _ -> {}));
            });
        }
    }

    @Override
    public Dialect dialect() {
        return Dialect.TRINO;
    }

    @Override
    public String stateName() {
        return "trino-" + URLEncoder.encode(name, UTF_8);
    }

    @Override
    public StateFiles openRemoteState(String location) {
        return openRemote(WarmupSettings.STATE_LOCATION, location);
    }

    /** {@code setting} is the one that names the location. */
    public StateFiles openRemote(String setting, String location) {
        try {
            RemoteStateFiles files = new RemoteStateFiles(
                    () -> stock.fileSystems().create(ConnectorIdentity.ofUser(serviceOwner.user())),
                    Location.of(location));
            files.fileSystem().get().newInputFile(files.root().appendPath("probe"));
            return files;
        } catch (IllegalArgumentException e) {
            throw new InvalidSettingException(
                    setting, "none of the catalog's file systems takes it: " + e.getMessage());
        }
    }

    @Override
    public boolean isReady() {
        return !services.nodes().getWorkerNodes().isEmpty();
    }

    @Override
    public Owner serviceOwner() {
        return serviceOwner;
    }

    @Override
    public boolean canActFor(Owner owner) {
        return true;
    }

    @Override
    public <T> T actFor(Owner owner, Function<WarmupSession, T> work) {
        return work.apply(new TrinoWarmupSession(
                this, owner, new BackgroundSession(owner, stock.connector().getSessionProperties())));
    }

    @Override
    public NodeCache cache() {
        return services.cache();
    }

    /** Trino's access control has let them execute the procedure. */
    @Override
    public boolean trusts(String user) {
        return true;
    }

    @Override
    public Set<String> nodes() {
        return services.nodes().getWorkerNodes().stream()
                .map(Node::getNodeIdentifier)
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        service.close();
    }

    List<Row> execute(ConnectorSession session, Supplier<Statement> statement) {
        return userErrors(
                () -> service.execute(statement.get(), new TrinoWarmupSession(this, owner(session), session)));
    }

    List<Row> report(Shape shape, ConnectorSession session) {
        return service.report(shape, new TrinoWarmupSession(this, owner(session), session));
    }

    static <T> T userErrors(Supplier<T> work) {
        try {
            return work.get();
        } catch (StatementException e) {
            throw new TrinoException(StandardErrorCode.INVALID_ARGUMENTS, e.getMessage(), e);
        }
    }

    String name() {
        return name;
    }

    StockConnector stock() {
        return stock;
    }

    WarmupScans scans() {
        return services.warmups();
    }

    Loopback loopback() {
        return loopback;
    }

    ClearNodesFunction clearNodes() {
        return clearNodes;
    }

    private Owner owner(ConnectorSession session) {
        return Owners.of(session, services.engine().caller(session, name), name);
    }

    private List<String> fullName(SchemaTableName table) {
        return List.of(name, table.getSchemaName(), table.getTableName());
    }
}
