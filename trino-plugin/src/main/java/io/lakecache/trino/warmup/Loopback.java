package io.lakecache.trino.warmup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.store.Threads;
import io.lakecache.trino.config.WarmupConfig;
import io.lakecache.warmup.Owner;
import io.trino.jdbc.NonRegisteringTrinoDriver;
import io.trino.jdbc.QueryStats;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoStatement;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Submits queries to this coordinator, since a connector cannot start one. They pass its access control like any other. */
final class Loopback {
    private static final String SOURCE = "lakecache-warm-up";
    private static final Duration START_UP_WAIT = Duration.ofMinutes(2);

    private final WarmupConfig config;
    private final String catalog;
    private final String url;

    /**
     * A query and how to run it.
     *
     * @param maxQueued a caller's own query may hold the only place in their resource group
     */
    record Query(
            String sql,
            Owner owner,
            Map<String, String> credentials,
            String traceToken,
            WarmupOptions options,
            Duration maxQueued,
            IntConsumer progress) {}

    Loopback(WarmupConfig config, String catalog, Node self) {
        this.config = config;
        this.catalog = catalog;
        this.url = config.getJdbcUrl().orElse("jdbc:trino://" + self.getHostAndPort());
    }

    /** An interrupt cancels the query. */
    List<List<String>> run(Query query) {
        Instant deadline = Instant.now().plus(START_UP_WAIT);
        try {
            while (true) {
                try (NonRegisteringTrinoDriver driver = new NonRegisteringTrinoDriver() {};
                        Connection connection = connect(driver, query);
                        TrinoStatement statement = connection.createStatement().unwrap(TrinoStatement.class)) {
                    return await(statement, query);
                } catch (SQLException e) {
                    if (e.getErrorCode()
                                    != StandardErrorCode.SERVER_STARTING_UP
                                            .toErrorCode()
                                            .getCode()
                            || Instant.now().isAfter(deadline)) {
                        throw translate(e);
                    }
                    Thread.sleep(Duration.ofMillis(500));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(StandardErrorCode.USER_CANCELED, "The warm-up was cancelled", e);
        }
    }

    private Connection connect(Driver driver, Query query) throws SQLException {
        Owner owner = query.owner();
        Properties properties = new Properties();
        properties.put("user", config.getUser().orElse(owner.user()));
        config.getUser()
                .filter(service -> !service.equals(owner.user()))
                .ifPresent(_ -> properties.put("sessionUser", owner.user()));
        config.getPassword().ifPresent(password -> properties.put("password", password));
        properties.put("source", SOURCE);
        properties.put("traceToken", query.traceToken());
        query.options().resourceGroup().ifPresent(group -> properties.put("clientTags", group));
        Owners.role(owner)
                .flatMap(role -> pairs(Map.of(catalog, role)))
                .ifPresent(role -> properties.put("roles", role));
        pairs(query.credentials()).ifPresent(credentials -> properties.put("extraCredentials", credentials));
        Connection opened = driver.connect(url, properties);
        if (opened == null) {
            throw new SQLException("it must begin with jdbc:trino://");
        }
        TrinoConnection connection = opened.unwrap(TrinoConnection.class);
        connection.setCatalog(owner.catalog());
        connection.setSchema(
                owner.namespace().isEmpty() ? null : owner.namespace().getFirst());
        connection.setTimeZoneId(owner.timeZone());
        connection.setLocale(Owners.locale(owner));
        Owners.properties(owner).forEach((name, value) -> connection.setSessionProperty(catalog + "." + name, value));
        query.options()
                .parallelism()
                .ifPresent(drivers -> connection.setSessionProperty("max_drivers_per_task", drivers.toString()));
        return connection;
    }

    /** In the driver's syntax, which has no way to write a semicolon. */
    private static Optional<String> pairs(Map<String, String> values) {
        if (values.entrySet().stream()
                .anyMatch(pair -> pair.getKey().contains(":") || (pair.getKey() + pair.getValue()).contains(";"))) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED,
                    "A warm-up cannot pass on a role or an extra credential that holds a semicolon");
        }
        return Optional.of(values.entrySet().stream()
                        .map(pair -> pair.getKey() + ":" + pair.getValue())
                        .collect(joining(";")))
                .filter(text -> !text.isEmpty());
    }

    private static List<List<String>> await(TrinoStatement statement, Query query)
            throws SQLException, InterruptedException {
        AtomicReference<Optional<QueryStats>> latest = new AtomicReference<>(Optional.empty());
        statement.setProgressMonitor(stats -> {
            latest.set(Optional.of(stats));
            stats.getProgressPercentage().ifPresent(percent -> query.progress().accept((int) percent));
        });
        // On a thread of its own, since an interrupted client cannot tell the server to cancel.
        FutureTask<List<List<String>>> rows = new FutureTask<>(() -> fetch(statement, query.sql()));
        Threads.daemons("lakecache-query").newThread(rows).start();
        try {
            while (true) {
                try {
                    return rows.get(query.maxQueued().toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException _) {
                    if (requireNonNull(latest.get())
                            .filter(stats -> stats.getState().equals("QUEUED"))
                            .isPresent()) {
                        throw new TrinoException(
                                StandardErrorCode.EXCEEDED_TIME_LIMIT,
                                "The warm-up's query found no place in its resource group. Give the source " + SOURCE
                                        + " a group of its own");
                    }
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } finally {
            // A cancellation is lost on a query that has not been sent yet.
            for (int attempt = 0; attempt < 50 && !rows.isDone(); attempt++) {
                statement.cancel();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
        }
    }

    private static List<List<String>> fetch(TrinoStatement statement, String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        if (!statement.execute(sql)) {
            return rows;
        }
        try (ResultSet result = statement.getResultSet()) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The query's own error keeps its message and code. */
    private static TrinoException translate(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (!message.startsWith("Query failed (#")) {
            return new TrinoException(
                    StandardErrorCode.CONFIGURATION_INVALID,
                    "Lakecache cannot run a query on its coordinator. Check %s, and the user and password beside it: %s"
                            .formatted(
                                    WarmupConfig.JDBC_URL,
                                    Throwables.getRootCause(failure).getMessage()),
                    failure);
        }
        StandardErrorCode code = Stream.of(StandardErrorCode.values())
                .filter(known -> known.toErrorCode().getCode() == failure.getErrorCode())
                .findFirst()
                .orElse(StandardErrorCode.GENERIC_INTERNAL_ERROR);
        return new TrinoException(code, message.substring(message.indexOf("): ") + 3), failure);
    }
}
