package io.lakecache.trino.engine.impl.endpoint;

import com.google.common.collect.Maps;
import io.lakecache.key.Fingerprint;
import io.lakecache.result.UncacheableException;
import io.lakecache.trino.engine.impl.Fields;
import io.lakecache.trino.engine.impl.Functions;
import io.trino.Session;
import io.trino.connector.ConnectorServicesProvider;
import io.trino.metadata.ResolvedFunction;
import io.trino.metadata.TableHandle;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.security.Identity;
import io.trino.sql.SqlFormatterUtil;
import io.trino.sql.analyzer.Analysis;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.CurrentTime;
import io.trino.sql.tree.CurrentTimestamp;
import io.trino.sql.tree.LocalTime;
import io.trino.sql.tree.LocalTimestamp;
import io.trino.sql.tree.NodeRef;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes into keys what an analysis has resolved: tables at their versions, views, row filters, masks and parameters. */
record ResultKeys(SqlParser parser, ConnectorServicesProvider connectors) {
    static final Fingerprint NOTHING_LISTED = Fingerprint.of("listings").build();

    private static final String UNLISTED = new Fingerprint(0, 0).toString();
    private static final Set<Class<?>> CLOCKS =
            Set.of(CurrentTime.class, CurrentTimestamp.class, LocalTime.class, LocalTimestamp.class);

    /** Trino calls these deterministic, which they are within one query. */
    private static final Set<String> PER_QUERY_FUNCTIONS =
            Set.of("now", "localtime", "localtimestamp", "current_time", "current_timestamp", "query_id");

    /** Needs no open transaction. */
    Fingerprint pinned(Analysis analysis, Session session) {
        check(analysis);
        Fingerprint.Builder key = Fingerprint.of("analysis")
                .add(of(session))
                .add(SqlFormatterUtil.getFormattedSql(analysis.getStatement(), parser));
        analysis.getParameters().entrySet().stream()
                .sorted(Comparator.comparingInt(
                        parameter -> parameter.getKey().getNode().getId()))
                .forEach(parameter -> key.add(parameter.getValue().toString()));
        analysis.getOutputDescriptor()
                .getVisibleFields()
                .forEach(field -> key.add(field.getName().orElse(null))
                        .add(field.getType().getTypeId().getId()));
        analysis.getReferencedTables().forEach(table -> {
            key.add(table.getCatalog())
                    .add(table.getSchema())
                    .add(table.getTable())
                    .add(table.getAuthorization())
                    .add(table.getViewText().orElse(null))
                    .add(table.getFilters().size());
            table.getFilters().forEach(key::add);
            key.addUnordered(table.getColumns().stream()
                    .map(column -> Fingerprint.of(column.getColumn())
                            .add(column.getMask().orElse(null))
                            .build())
                    .toList());
        });
        Map<?, ?> masks = Fields.read(analysis, "columnMasks", Map.class);
        masks.values()
                .forEach(ofTable -> ((Map<?, ?>) ofTable)
                        .forEach((field, mask) -> key.add(field.toString()).add(mask.toString())));
        for (TableHandle table : analysis.getTables()) {
            key.add(table.catalogHandle().toString()).add((String)
                    ask(table, "pinned", session.toConnectorSession(table.catalogHandle()), table.connectorHandle()));
        }
        return key.build();
    }

    /** The files of the tables that have no versions. */
    Fingerprint current(Analysis analysis, Session session, Duration minTableAge) {
        Fingerprint.Builder key = Fingerprint.of("listings");
        analysis.getTables().stream()
                .map(table -> (String) ask(
                        table,
                        "current",
                        session.toConnectorSession(table.catalogHandle()),
                        table.transaction(),
                        table.connectorHandle(),
                        minTableAge))
                .filter(listing -> !listing.equals(UNLISTED))
                .forEach(key::add);
        return key.build();
    }

    boolean isDecrypted(Analysis analysis) {
        return analysis.getTables().stream()
                .anyMatch(table -> (Boolean) ask(table, "isDecrypted", table.connectorHandle()));
    }

    private static void check(Analysis analysis) {
        if (analysis.getTables().isEmpty()
                || !Fields.read(analysis, "tableFunctionAnalyses", Map.class).isEmpty()) {
            throw new UncacheableException("it reads no table, or a table function");
        }
        if (!Fields.read(analysis, "sampleRatios", Map.class).isEmpty()) {
            throw new UncacheableException("it samples a table");
        }
        if (analysis.getTypes().keySet().stream()
                .map(NodeRef::getNode)
                .anyMatch(node -> CLOCKS.contains(node.getClass()))) {
            throw new UncacheableException("it reads the clock");
        }
        for (ResolvedFunction function : analysis.getResolvedFunctions()) {
            String name = function.name().toString().replaceFirst(".*\\.", "");
            if (!Functions.isTrinosAndDeterministic(function) || PER_QUERY_FUNCTIONS.contains(name)) {
                throw new UncacheableException("it calls " + name);
            }
        }
    }

    /** The date and the zone's offset are all that a query without a clock knows of its time. */
    private static Fingerprint of(Session session) {
        ZonedDateTime start = session.getStart().atZone(session.getTimeZoneKey().getZoneId());
        Identity identity = session.getIdentity();
        Fingerprint.Builder key = Fingerprint.of("session")
                .add(identity.getUser())
                .add(identity.getPrincipal().map(Object::toString).orElse(null))
                .add(identity.getExtraCredentials())
                .add(Maps.transformValues(identity.getCatalogRoles(), Object::toString))
                .add(session.getCatalog().orElse(null))
                .add(session.getSchema().orElse(null))
                .add(session.getPath().getRawPath())
                .add(session.getLocale().toLanguageTag())
                .add(start.getZone() + " " + start.toLocalDate() + " " + start.getOffset())
                .add(session.getQueryDataEncoding().orElse(null))
                .add(session.getSystemProperties());
        Stream.of(identity.getGroups(), identity.getEnabledRoles(), session.getClientCapabilities())
                .forEach(names -> key.addUnordered(
                        names.stream().map(name -> Fingerprint.of(name).build()).toList()));
        new TreeMap<>(session.getCatalogProperties())
                .forEach((catalog, values) -> key.add(catalog).add(values));
        return key.build();
    }

    /** Calls a method of the {@code ResultInputs} of the table's catalog, which may be another plugin's. */
    private Object ask(TableHandle table, String method, Object... arguments) {
        Object connector =
                Fields.read(connectors.getConnectorServices(table.catalogHandle()), "connector", Object.class);
        if (!connector.getClass().getName().equals("io.lakecache.trino.CachingConnector")) {
            throw new UncacheableException("it reads a source without a version, in "
                    + table.catalogHandle().getCatalogName());
        }
        Object inputs = Fields.read(connector, "resultInputs", Object.class);
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(connector.getClass().getClassLoader())) {
            return Stream.of(inputs.getClass().getMethods())
                    .filter(candidate -> candidate.getName().equals(method))
                    .findFirst()
                    .orElseThrow()
                    .invoke(inputs, arguments);
        } catch (ReflectiveOperationException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw cause.getClass().getName().equals(UncacheableException.class.getName())
                    ? new UncacheableException(String.valueOf(cause.getMessage()))
                    : new IllegalStateException(cause);
        }
    }
}
