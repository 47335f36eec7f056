package io.lakecache.testing.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs the statements on standard input in one session, and prints their answers. Each is one line of JSON. An object in
 * place of a statement has several clients repeat a query for a time, and gets the list of their answers, or holds the parts of a query for DataFrames.
 * A list of statements is run at once.
 */
public final class SparkRunner {
    private SparkRunner() {}

    public static void main(String[] args) throws IOException, TimeoutException, InterruptedException {
        PrintStream answers = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        try (SparkSession spark = SparkSession.builder().getOrCreate();
                BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            AtomicLong rowsRead = new AtomicLong();
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onStageCompleted(SparkListenerStageCompleted stage) {
                    rowsRead.addAndGet(
                            stage.stageInfo().taskMetrics().inputMetrics().recordsRead());
                }
            });
            answers.println("ready");
            for (String line = statements.readLine(); line != null; line = statements.readLine()) {
                JsonNode request = json.readTree(line);
                if (request.isArray() || request.has("clients")) {
                    answers.println("\n"
                            + json.writeValueAsString(
                                    request.isObject() ? repeat(spark, request) : together(spark, request)));
                    continue;
                }
                Map<String, @Nullable Object> answer =
                        run(() -> request.isObject() ? frame(spark, request) : spark.sql(request.asText()));
                spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
                answer.put("rowsRead", rowsRead.getAndSet(0));
                // Log4j may have left a line of its own unfinished.
                answers.println("\n" + json.writeValueAsString(answer));
            }
        }
    }

    private static List<Map<String, @Nullable Object>> together(SparkSession spark, JsonNode statements) {
        List<CompletableFuture<Map<String, @Nullable Object>>> answers = new ArrayList<>();
        statements.forEach(statement -> answers.add(CompletableFuture.supplyAsync(
                () -> run(() -> spark.sql(statement.asText())), client -> new Thread(client).start())));
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private static Queue<Map<String, @Nullable Object>> repeat(SparkSession spark, JsonNode request)
            throws InterruptedException {
        Queue<Map<String, @Nullable Object>> answers = new ConcurrentLinkedQueue<>();
        Instant end = Instant.now().plusMillis(request.get("millis").asLong());
        Runnable client = () -> {
            while (Instant.now().isBefore(end)) {
                answers.add(run(() -> spark.sql(request.get("query").asText())));
            }
        };
        List<Thread> clients = Stream.generate(() -> new Thread(client))
                .limit(request.get("clients").asInt())
                .toList();
        clients.forEach(Thread::start);
        for (Thread thread : clients) {
            thread.join();
        }
        return answers;
    }

    private static Dataset<Row> frame(SparkSession spark, JsonNode request) {
        JsonNode question = request.get("question");
        Column[] groups = columns(question.get("groups"), functions::expr);
        Column[] values = columns(question.get("values"), functions::expr);
        Column[] order = columns(question.get("order"), functions::desc);
        Dataset<Row> rows = spark.table(request.get("table").asText())
                .where(question.get("filter").asText());
        rows = groups.length == 0
                ? rows.select(values)
                : rows.groupBy(groups).agg(values[0], Arrays.copyOfRange(values, 1, values.length));
        return order.length == 0
                ? rows
                : rows.orderBy(order).limit(question.get("limit").asInt());
    }

    private static Column[] columns(JsonNode texts, Function<String, Column> parse) {
        return StreamSupport.stream(texts.spliterator(), false)
                .map(JsonNode::asText)
                .map(parse)
                .toArray(Column[]::new);
    }

    private static Map<String, @Nullable Object> run(Supplier<Dataset<Row>> query) {
        Map<String, @Nullable Object> answer = new HashMap<>(Map.of("columns", List.of(), "rows", List.of()));
        long start = System.nanoTime();
        try {
            Dataset<Row> result = query.get();
            List<Row> rows = result.collectAsList();
            answer.put("millis", (System.nanoTime() - start) / 1e6);
            answer.put("columns", result.columns());
            answer.put("rows", rows.stream().map(SparkRunner::values).toList());
        } catch (Exception | StackOverflowError | AssertionError e) {
            answer.put("millis", (System.nanoTime() - start) / 1e6);
            answer.put("error", Objects.requireNonNullElse(e.getMessage(), e.toString()));
            System.err.println(Utils.exceptionString(e));
        }
        return answer;
    }

    private static List<@Nullable String> values(Row row) {
        List<@Nullable String> values = new ArrayList<>();
        for (int column = 0; column < row.size(); column++) {
            values.add(row.isNullAt(column) ? null : text(row.get(column)));
        }
        return values;
    }

    /** Spells out collections and bytes, whose {@code toString} differs for equal values. */
    private static String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Row row) {
            return values(row).toString();
        } else if (value instanceof scala.collection.Map<?, ?> map) {
            return CollectionConverters.asJava(map).entrySet().stream()
                    .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
                    .sorted()
                    .collect(joining(", ", "{", "}"));
        } else if (value instanceof Seq<?> items) {
            return CollectionConverters.asJava(items).stream()
                    .map(SparkRunner::text)
                    .collect(joining(", ", "[", "]"));
        }
        return String.valueOf(value);
    }
}
