package io.lakecache.trino.warmup;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.function.table.TableFunctionProcessorState;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The rows of a call, when it has ended. */
final class CallPageSource implements ConnectorPageSource {
    private final CallProcessor call;
    private boolean finished;

    CallPageSource(CallProcessor call) {
        this.call = call;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        TableFunctionProcessorState state = call.process();
        finished = state instanceof TableFunctionProcessorState.Finished;
        return state instanceof TableFunctionProcessorState.Processed rows ? SourcePage.create(rows.getResult()) : null;
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return call.ended();
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long getCompletedBytes() {
        return 0;
    }

    @Override
    public long getReadTimeNanos() {
        return 0;
    }

    // Trino 476 requires it.
    @Override
    @SuppressWarnings("deprecation")
    public long getMemoryUsage() {
        return 0;
    }

    @Override
    public void close() {
        call.cancel();
    }
}
