package io.lakecache.spark.read;

import io.lakecache.placement.RangeSummary;
import io.lakecache.spark.node.SparkNode;
import java.util.ArrayList;
import org.apache.spark.SparkContext;
import org.apache.spark.util.AccumulatorV2;

/**
 * Carries from tasks to the driver what they know of their ranges. A summary is made only of a finished read, so it is
 * true whichever attempt of a task sent it, and however often.
 */
public final class RangeReports extends AccumulatorV2<RangeSummary, Integer> {
    private static final long serialVersionUID = 1;

    private final ArrayList<RangeSummary> summaries = new ArrayList<>();

    public static RangeReports of(SparkContext context) {
        return SparkNode.get().state(RangeReports.class, () -> {
            RangeReports reports = new RangeReports();
            context.register(reports);
            return reports;
        });
    }

    @Override
    public synchronized void add(RangeSummary summary) {
        summaries.add(summary);
    }

    /** Runs on the driver, whose own list stays empty. */
    @Override
    public void merge(AccumulatorV2<RangeSummary, Integer> other) {
        SparkNode.find()
                .ifPresent(node ->
                        ((RangeReports) other).summaries.forEach(node.cache().planner()::record));
    }

    @Override
    public boolean excludeFromHeartbeat() {
        return true;
    }

    @Override
    public synchronized boolean isZero() {
        return summaries.isEmpty();
    }

    @Override
    public synchronized AccumulatorV2<RangeSummary, Integer> copy() {
        RangeReports copy = new RangeReports();
        copy.summaries.addAll(summaries);
        return copy;
    }

    @Override
    public synchronized void reset() {
        summaries.clear();
    }

    @Override
    public synchronized Integer value() {
        return summaries.size();
    }
}
