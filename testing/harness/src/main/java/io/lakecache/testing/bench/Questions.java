package io.lakecache.testing.bench;

import java.util.List;

/** What the suite {@code unseen} asks of each table. The first question is also asked of empty caches. */
final class Questions {
    private static final String COUNT = "count(*) AS hits";
    private static final String JSON = "{json_extract_scalar|get_json_object}";

    private Questions() {}

    static List<Question> on(Shape shape) {
        return switch (shape) {
            case TINY ->
                List.of(
                        Question.of("phrase", "message LIKE '%account #100000%'", COUNT),
                        Question.of("host", "host = 'host-#400'", "trace", "message")
                                .top(10, "trace", "message"));
            case LOGS -> logs();
            case CLICKS -> clicks();
            case SMALL_FILES ->
                List.of(
                        Question.of("partitions", "part < 100 AND note LIKE '%#1000%'", COUNT),
                        Question.of("rare", "note LIKE '%1#9000_'", COUNT, "sum(amount)"),
                        Question.of("common", "account % 50 = #50", COUNT, "sum(amount)"));
            case DOCUMENTS ->
                List.of(
                        Question.of("title", "title LIKE '%1#900'", COUNT),
                        Question.of("word", "body LIKE '%x1#90%'", COUNT, "max(title)"),
                        Question.of("bodies", "author % 100 = #100", "max(substr(body, 4000))"));
            case WIDE ->
                List.of(
                        Question.of("all columns", "i7 + i50 = 5#90", "*").top(5, "i0", "i1", "i2"),
                        Question.of("two columns", "s42 LIKE '% #500'", COUNT, "sum(d99)"));
            case NESTED ->
                List.of(
                        Question.of("field", "context.person.country = 'country #200'", COUNT)
                                .by("context.device AS device"),
                        Question.of(
                                "array",
                                "{contains|array_contains}(tags, 'tag #1000')",
                                COUNT,
                                "max(context.person.id)"),
                        Question.of("map", "element_at(labels, 'campaign') = 'campaign #500'", "*")
                                .top(10, "id"),
                        Question.of(
                                "lambda",
                                "{any_match|exists}(items, item -> item.sku = #5000 AND item.quantity > 10)",
                                COUNT,
                                "max(id)"));
            case DELETES ->
                List.of(
                        Question.of("rare", "note LIKE '%1#900_'", COUNT, "sum(amount)"),
                        Question.of("common", "lot % 20 = #20", COUNT, "sum(amount)"));
        };
    }

    private static List<Question> logs() {
        return List.of(
                Question.of("phrase", "message LIKE '%timed out for account 1#900%'", COUNT),
                Question.of("latest", "lower(message) LIKE '%declined%/orders/1#900 %'", "ts", "host", "message")
                        .top(100, "ts", "message"),
                Question.of("regex", "regexp_like(message, 'orders/#5000 after [1-9][0-9]+ ms')", COUNT)
                        .by("service"),
                Question.of("trace", "trace LIKE 'a#9000f%'", "*").top(50, "ts", "message"),
                Question.of("json", JSON + "(attributes, '$.tenant') = 'tenant-#500'", COUNT)
                        .by(JSON + "(attributes, '$.client.region') AS region"),
                Question.of(
                                "histogram",
                                "level = 'ERROR' AND host = 'host-#400' AND ts >= TIMESTAMP '2026-06-05 00:00:00'",
                                COUNT)
                        .by("date_trunc('hour', ts) AS hour"),
                Question.of("most rows", "host <> 'host-#400'", COUNT).by("level"));
    }

    private static List<Question> clicks() {
        return List.of(
                Question.of("url", "url LIKE '%site1#900.example%'", COUNT),
                Question.of("no filter", "true", "sum(ad_engine)", COUNT, "avg(width)"),
                Question.of("ads", "ad_engine <> 0 AND width <> #700", COUNT).by("ad_engine"),
                Question.of("phones", "phone_model <> '' AND width <> #700", "count(DISTINCT user_id) AS users")
                        .by("phone_model")
                        .top(10, "users", "phone_model"),
                Question.of("phrases", "search_phrase <> '' AND width <> #700", COUNT)
                        .by("search_phrase")
                        .top(10, "hits", "search_phrase"),
                Question.of("user", "user_id = 7919 * #2000000", COUNT, "max(event_time)"),
                Question.of("rows", "url LIKE '%/catalog/1#90/item?id=77%'", "*")
                        .top(10, "event_time", "watch_id"),
                Question.of("counter", "counter_id = 1#9 AND event_date >= DATE '2026-07-10' AND NOT is_refresh", COUNT)
                        .by("title")
                        .top(10, "hits", "title"));
    }
}
