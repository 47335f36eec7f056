package io.lakecache.result;

import java.nio.ByteBuffer;
import java.util.function.Function;

/** How an engine's results are written to the shared tier. */
public record ResultFormat<V>(Class<V> type, Function<V, byte[]> encoder, Function<ByteBuffer, V> decoder) {}
