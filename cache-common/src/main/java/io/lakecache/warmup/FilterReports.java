package io.lakecache.warmup;

import io.lakecache.insight.FilterFacts;
import io.lakecache.insight.LayoutAdvice;
import io.lakecache.insight.ObservedFilter;
import io.lakecache.sql.Statement;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tables that show filters. A user gets only the filters whose columns they may read. */
record FilterReports(WarmupEngine engine, WarmupSession session) {
    List<Row> rows(Shape shape) {
        List<ObservedFilter> filters = readable(engine.cache().filterLog().observed(session.filterCounts()));
        return shape == Shape.LAYOUT_ADVICE
                ? LayoutAdvice.rows(filters, engine.dialect())
                : filters.stream().map(ObservedFilter::row).toList();
    }

    /** Each check has the engine analyse a query, so one for a whole table comes before any for a filter. */
    private List<ObservedFilter> readable(List<ObservedFilter> filters) {
        Map<List<String>, List<String>> columns = filters.stream()
                .map(ObservedFilter::facts)
                .collect(Collectors.groupingBy(
                        facts -> facts.table().name(),
                        Collectors.collectingAndThen(
                                Collectors.flatMapping(facts -> facts.columns().stream(), Collectors.toSet()),
                                List::copyOf)));
        Map<Statement.CacheSelect, Boolean> verdicts = new HashMap<>();
        return filters.stream()
                .filter(filter -> mayRead(
                                filter.facts(),
                                columns.getOrDefault(filter.facts().table().name(), List.of()),
                                verdicts)
                        || mayRead(filter.facts(), filter.facts().columns(), verdicts))
                .toList();
    }

    private boolean mayRead(FilterFacts filter, List<String> columns, Map<Statement.CacheSelect, Boolean> verdicts) {
        return verdicts.computeIfAbsent(
                Statement.CacheSelect.of(filter.table().name(), columns, engine.dialect()), session::mayRun);
    }
}
