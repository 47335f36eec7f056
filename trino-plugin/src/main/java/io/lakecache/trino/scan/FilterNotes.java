package io.lakecache.trino.scan;

import static java.util.stream.Collectors.joining;

import io.lakecache.insight.FilterFacts;
import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.Folders;
import io.lakecache.trino.engine.Conjunct;
import io.lakecache.trino.engine.EngineFilter;
import io.lakecache.warmup.HotFilter;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the coordinator keeps of one scan's filter, for the tables that people query. */
record FilterNotes(ScanServices services, ConnectorSession session, SchemaTableName name) {
    private static final Fingerprint ONLY_JOINS = Fingerprint.of("only joins").build();

    void refuse(String reason) {
        services.cache().refusals().ofFilter(services.catalog() + "." + name, reason, session.getQueryId());
    }

    /** Counts a run, and returns the filter's number in the log. Without a filter, the scan may still get those of joins. */
    long log(StockConnector.TableColumns columns, Optional<EngineFilter> filter) {
        ScannedTable table = new ScannedTable(
                List.of(services.catalog(), name.getSchemaName(), name.getTableName()),
                columns.format(),
                Folders.ofDirectory(columns.location()));
        return services.cache()
                .filterLog()
                .note(
                        table,
                        filter.map(EngineFilter::id).orElse(ONLY_JOINS),
                        () -> filter.map(known -> facts(table, columns, known))
                                .orElseGet(() -> FilterFacts.of(
                                        table, "", List.of(), List.of(), Map.of(), services.admission())));
    }

    private FilterFacts facts(ScannedTable table, StockConnector.TableColumns columns, EngineFilter filter) {
        List<String> names = filter.columns().stream().map(columns::baseName).toList();
        if (filter.expression().length() > HotFilter.MAX_CHARACTERS) {
            return FilterFacts.tooLong(table, names, services.admission());
        }
        List<Conjunct> conjuncts = services.engine()
                .conjuncts(
                        session,
                        filter.id(),
                        filter::expression,
                        symbol -> columns.id(
                                        filter.columns().get(filter.symbols().indexOf(symbol)))
                                .orElseThrow());
        Map<Fingerprint, String> sortable = new HashMap<>();
        filter.columns().stream()
                .filter(columns::isTopLevel)
                .forEach(column -> sortable.put(columns.id(column).orElseThrow(), columns.baseName(column)));
        return FilterFacts.of(
                table,
                conjuncts.stream().map(Conjunct::text).collect(joining(" AND ")),
                names,
                conjuncts.stream().map(Conjunct::term).toList(),
                sortable,
                services.admission());
    }
}
