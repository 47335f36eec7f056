package io.lakecache.trino.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.config.KeyIndex;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Conjunct;
import io.lakecache.trino.engine.Engine;
import io.lakecache.trino.engine.EngineFilter;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * A scan's own filter on its way to the workers, which add the filters of joins to it.
 *
 * @param repeated the coordinator has seen it run often enough
 * @param expression deflated and in Base64; empty if the scan has none
 * @param index the table's key index, if the session may use one
 * @param number in the coordinator's log of filters
 */
public record SplitFilter(
        @JsonProperty("high") long high,
        @JsonProperty("low") long low,
        @JsonProperty("stable") boolean stable,
        @JsonProperty("repeated") boolean repeated,
        @JsonProperty("expression") String expression,
        @JsonProperty("symbols") List<String> symbols,
        @JsonProperty("columns") List<ColumnHandle> columns,
        @JsonProperty("index") Optional<KeyIndex> index,
        @JsonProperty("number") long number) {
    /** For a scan that only joins may filter. */
    static final SplitFilter NONE = new SplitFilter(0, 0, true, false, "", List.of(), List.of(), Optional.empty(), 0);

    static SplitFilter of(EngineFilter filter, boolean repeated) {
        try (InputStream deflated = new DeflaterInputStream(
                new ByteArrayInputStream(filter.expression().getBytes(UTF_8)))) {
            String expression = Base64.getEncoder().encodeToString(deflated.readAllBytes());
            return new SplitFilter(
                    filter.id().high(),
                    filter.id().low(),
                    filter.stable(),
                    repeated,
                    expression,
                    filter.symbols(),
                    filter.columns(),
                    Optional.empty(),
                    0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SplitFilter with(Optional<KeyIndex> otherIndex, long otherNumber) {
        return new SplitFilter(high, low, stable, repeated, expression, symbols, columns, otherIndex, otherNumber);
    }

    Fingerprint id() {
        return new Fingerprint(high, low);
    }

    List<Conjunct> conjuncts(Engine engine, ConnectorSession session, Function<ColumnHandle, Fingerprint> columnIds) {
        return expression.isEmpty()
                ? List.of()
                : engine.conjuncts(
                        session, id(), this::inflate, symbol -> columnIds.apply(columns.get(symbols.indexOf(symbol))));
    }

    private String inflate() {
        try (InputStream inflated = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(expression)))) {
            return new String(inflated.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves out the expression, whose literals are not for everyone who can see a split. */
    @Override
    public String toString() {
        return id().toString();
    }
}
