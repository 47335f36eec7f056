package io.lakecache.warmup;

import io.lakecache.sql.Statement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.IntConsumer;

/** Checks and runs what a task does. */
record Jobs(Warmer warmer, Compactor compactor) {
    void validate(Statement.Job job, WarmupSession session) {
        if (job instanceof Statement.CacheSelect select) {
            session.validate(select);
            warmer.check(session, select);
        } else {
            compactor.validate((Statement.Compact) job, session);
        }
    }

    /** Returns a line for the task's history. */
    String run(Statement.Job job, WarmupSession session, String id, IntConsumer progress) {
        try {
            return job instanceof Statement.CacheSelect select
                    ? Figures.summary(warmer.warm(session, select, id, progress).total())
                    : compactor
                            .compact((Statement.Compact) job, session, progress)
                            .summary();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
