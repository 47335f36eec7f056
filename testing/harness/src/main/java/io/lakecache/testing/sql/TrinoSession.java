package io.lakecache.testing.sql;

import static java.util.stream.Collectors.joining;

import io.trino.jdbc.Row;
import io.trino.jdbc.TrinoStatement;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A session on Trino, through its JDBC driver. */
public final class TrinoSession implements SqlSession {
    private final Connection connection;
    private LongConsumer progress = _ -> {};

    public TrinoSession(String url) {
        this(url, "sandbox");
    }

    public TrinoSession(String url, String user) {
        try {
            connection = DriverManager.getConnection(url + "/lake", user, null);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot connect to " + url, e);
        }
    }

    /** Reports the rows that each later statement has read so far. */
    public void onProgress(LongConsumer rowsRead) {
        progress = rowsRead;
    }

    @Override
    public Answer execute(String sql) {
        long start = System.nanoTime();
        List<String> columns = new ArrayList<>();
        List<List<@Nullable String>> rows = new ArrayList<>();
        String error = null;
        AtomicLong rowsRead = new AtomicLong();
        try (Statement statement = connection.createStatement()) {
            statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> {
                rowsRead.set(stats.getProcessedRows());
                progress.accept(stats.getProcessedRows());
            });
            if (statement.execute(sql)) {
                read(statement.getResultSet(), columns, rows);
            }
        } catch (SQLException e) {
            rows.clear();
            error = String.valueOf(e.getMessage());
        }
        return new Answer((System.nanoTime() - start) / 1e6, columns, rows, error, rowsRead.get());
    }

    private static void read(ResultSet result, List<String> columns, List<List<@Nullable String>> rows)
            throws SQLException {
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            columns.add(result.getMetaData().getColumnLabel(column));
        }
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>();
            for (int column = 1; column <= columns.size(); column++) {
                row.add(text(result, column));
            }
            rows.add(row);
        }
    }

    private static @Nullable String text(ResultSet result, int column) throws SQLException {
        return switch (result.getMetaData().getColumnType(column)) {
            case Types.ARRAY, Types.JAVA_OBJECT, Types.VARBINARY -> {
                Object value = result.getObject(column);
                yield value == null ? null : nestedText(value);
            }
            default -> result.getString(column);
        };
    }

    /** Spells out arrays and bytes, whose {@code toString} differs for equal values. */
    private static String nestedText(@Nullable Object value) {
        try {
            return switch (value) {
                case null -> "null";
                case byte[] bytes -> HexFormat.of().formatHex(bytes);
                case Array array -> nestedText(Arrays.asList((Object[]) array.getArray()));
                case List<?> list -> list.stream().map(TrinoSession::nestedText).collect(joining(", ", "[", "]"));
                case Map<?, ?> map ->
                    map.entrySet().stream()
                            .map(entry -> nestedText(entry.getKey()) + "=" + nestedText(entry.getValue()))
                            .sorted()
                            .collect(joining(", ", "{", "}"));
                case Row row ->
                    row.getFields().stream()
                            .map(field ->
                                    field.getName().map(name -> name + "=").orElse("") + nestedText(field.getValue()))
                            .collect(joining(", ", "{", "}"));
                default -> value.toString();
            };
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
