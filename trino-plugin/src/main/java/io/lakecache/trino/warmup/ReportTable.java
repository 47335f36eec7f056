package io.lakecache.trino.warmup;

import io.lakecache.sql.Shape;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.predicate.TupleDomain;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A table of the coordinator whose rows take queries of their own, which must not wait for the engine's thread that asks. */
record ReportTable(Shape shape, TrinoWarmups catalog) implements SystemTable {
    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return Shapes.table(shape);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        return new Pages(new CallProcessor(shape, session, () -> catalog.report(shape, session)));
    }

    private static final class Pages implements ConnectorPageSource {
        private final CallProcessor call;
        private boolean finished;

        Pages(CallProcessor call) {
            this.call = call;
        }

        @Override
        public @Nullable SourcePage getNextSourcePage() {
            TableFunctionProcessorState state = call.process();
            finished = state instanceof TableFunctionProcessorState.Finished;
            return state instanceof TableFunctionProcessorState.Processed rows
                    ? SourcePage.create(rows.getResult())
                    : null;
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
}
