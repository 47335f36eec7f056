package io.lakecache.trino.warmup;

import io.lakecache.store.Threads;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.trino.spi.Page;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs a call off the engine's threads. */
final class CallProcessor implements TableFunctionSplitProcessor {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final FutureTask<Page> result;
    private boolean delivered;

    CallProcessor(Shape shape, ConnectorSession session, Callable<List<Row>> call) {
        result = new FutureTask<>(() -> Shapes.page(shape, call.call(), session)) {
            @Override
            protected void done() {
                ended.complete(null);
            }
        };
        Threads.daemons("lakecache-call").newThread(result).start();
    }

    @Override
    public TableFunctionProcessorState process() {
        if (!result.isDone()) {
            return TableFunctionProcessorState.Blocked.blocked(ended);
        }
        if (result.state() == Future.State.FAILED) {
            Throwable failure = result.exceptionNow();
            throw failure instanceof TrinoException known
                    ? known
                    : new TrinoException(StandardErrorCode.GENERIC_INTERNAL_ERROR, failure.getMessage(), failure);
        }
        if (delivered || result.isCancelled() || result.resultNow().getPositionCount() == 0) {
            return TableFunctionProcessorState.Finished.FINISHED;
        }
        delivered = true;
        return TableFunctionProcessorState.Processed.produced(result.resultNow());
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    void cancel() {
        result.cancel(true);
    }
}
