package io.lakecache.testing.sandbox;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.TextTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints the outcome of a statement. */
final class AnswerFormat {
    private static final ObjectMapper JSON = new ObjectMapper();

    private AnswerFormat() {}

    static String json(Sandbox.Measurement measurement) throws IOException {
        Answer answer = measurement.answer();
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("millis", Math.round(answer.millis() * 10) / 10.0);
        line.put("columns", answer.columns());
        line.put("rows", answer.rows());
        line.put("error", answer.error());
        line.put("storageBytes", measurement.storageBytes());
        return JSON.writeValueAsString(line);
    }

    static String text(Sandbox.Measurement measurement) {
        Answer answer = measurement.answer();
        if (answer.error() != null) {
            return "Error: " + answer.error() + "\n";
        }
        TextTable table = new TextTable(answer.columns());
        answer.rows()
                .forEach(row -> table.add(row.stream()
                        .map(value -> value == null ? "NULL" : value)
                        .toList()));
        return (answer.columns().isEmpty() ? "OK\n" : table.toString())
                + "(%.0f ms, %s from storage)%n"
                        .formatted(answer.millis(), TextTable.bytes(measurement.storageBytes()));
    }
}
