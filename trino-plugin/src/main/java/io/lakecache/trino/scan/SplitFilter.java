package io.lakecache.trino.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.CompiledFilter;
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
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * A scan's filter on its way to the workers. Only a scan that may learn needs the filter itself; a hit needs its id.
 *
 * @param expression deflated and in Base64; empty unless the scan may learn
 */
public record SplitFilter(
        @JsonProperty("high") long high,
        @JsonProperty("low") long low,
        @JsonProperty("stable") boolean stable,
        @JsonProperty("expression") String expression,
        @JsonProperty("symbols") List<String> symbols,
        @JsonProperty("columns") List<ColumnHandle> columns) {

    static SplitFilter toLookUp(EngineFilter filter) {
        return new SplitFilter(filter.id().high(), filter.id().low(), filter.stable(), "", List.of(), List.of());
    }

    static SplitFilter toLearn(EngineFilter filter) {
        try (InputStream deflated = new DeflaterInputStream(
                new ByteArrayInputStream(filter.expression().getBytes(UTF_8)))) {
            String expression = Base64.getEncoder().encodeToString(deflated.readAllBytes());
            return new SplitFilter(
                    filter.id().high(),
                    filter.id().low(),
                    filter.stable(),
                    expression,
                    filter.symbols(),
                    filter.columns());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Fingerprint id() {
        return new Fingerprint(high, low);
    }

    boolean mayLearn() {
        return !expression.isEmpty();
    }

    CompiledFilter compile(Engine engine, ConnectorSession session) {
        try (InputStream inflated = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(expression)))) {
            return engine.compile(session, new String(inflated.readAllBytes(), UTF_8), symbols);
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
