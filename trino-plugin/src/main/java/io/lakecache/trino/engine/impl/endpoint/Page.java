package io.lakecache.trino.engine.impl.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.trino.spi.StandardErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One answer of the client protocol. Its rows stay the coordinator's own text, so no number is ever written again.
 *
 * @param fields all but the rows
 * @param rows JSON arrays, separated by commas
 * @param rowCount negative if the rows are elsewhere, as with the spooling protocol
 */
record Page(ObjectNode fields, String rows, int rowCount) {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    static Page parse(byte[] body) throws IOException {
        ObjectNode fields = JSON.createObjectNode();
        String rows = "";
        int rowCount = 0;
        try (JsonParser parser = JSON.createParser(body)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("data") && value == JsonToken.START_ARRAY) {
                    int start = (int) parser.currentTokenLocation().getByteOffset() + 1;
                    for (; parser.nextToken() != JsonToken.END_ARRAY; rowCount++) {
                        parser.skipChildren();
                    }
                    rows = new String(
                            body, start, (int) parser.currentTokenLocation().getByteOffset() - start, UTF_8);
                } else {
                    rowCount = name.equals("data") && value != JsonToken.VALUE_NULL ? -1 : rowCount;
                    fields.set(name, JSON.readTree(parser));
                }
            }
        }
        return new Page(fields, rows, rowCount);
    }

    /** The end of a statement that never reached the coordinator. */
    static Page failure(String message, String origin) {
        ObjectNode fields = JSON.createObjectNode().put("id", "lakecache").put("infoUri", origin + "/v1/info");
        fields.putObject("stats")
                .put("state", "FAILED")
                .putNull("progressPercentage")
                .putNull("runningPercentage");
        fields.putObject("error")
                .put("message", message)
                .put("errorCode", StandardErrorCode.SYNTAX_ERROR.toErrorCode().getCode())
                .put("errorName", "SYNTAX_ERROR")
                .put("errorType", "USER_ERROR");
        return new Page(fields, "", 0);
    }

    String id() {
        return fields.path("id").asText();
    }

    Optional<String> nextUri() {
        return Optional.ofNullable(fields.path("nextUri").textValue());
    }

    boolean hasSucceeded() {
        return nextUri().isEmpty()
                && !fields.hasNonNull("error")
                && fields.at("/stats/state").asText().equals("FINISHED");
    }

    /** This finished page's id and statistics, for a query that is not done yet. */
    Page waiting(String nextUri) {
        ObjectNode next = plain().put("nextUri", nextUri);
        next.withObject("/stats").put("state", "RUNNING");
        return new Page(next, "", 0);
    }

    /** This finished page's id and statistics, with another query's result. */
    Page serving(Recording.Result result) {
        return new Page(
                plain().putRawValue("columns", new RawValue(result.columns()))
                        .putRawValue("warnings", new RawValue(result.warnings())),
                result.rows(),
                0);
    }

    /** For EXPLAIN, whose one value is text. */
    Page withFirstLine(String line) throws IOException {
        return new Page(
                fields,
                JSON.writeValueAsString(
                        List.of(line + "\n" + JSON.readTree(rows).path(0).asText())),
                rowCount);
    }

    byte[] encode() throws IOException {
        return JSON.writeValueAsBytes(
                rows.isEmpty() ? fields : fields.deepCopy().putRawValue("data", new RawValue("[" + rows + "]")));
    }

    private ObjectNode plain() {
        return fields.deepCopy().retain("id", "infoUri", "stats");
    }
}
