package io.lakecache.spark.partials;

import io.lakecache.spark.node.SparkNode;
import java.util.ArrayList;
import org.apache.spark.SparkContext;
import org.apache.spark.util.AccumulatorV2;

/** Carries partial aggregates from the tasks that have succeeded into the driver's cache. */
final class PartialReports extends AccumulatorV2<Partial, Integer> {
    private static final long serialVersionUID = 1;

    private final ArrayList<Partial> partials = new ArrayList<>();

    static PartialReports of(SparkContext context) {
        return SparkNode.get().state(PartialReports.class, () -> {
            PartialReports reports = new PartialReports();
            context.register(reports);
            return reports;
        });
    }

    @Override
    public synchronized void add(Partial partial) {
        partials.add(partial);
    }

    /** Runs on the driver, whose own list stays empty. */
    @Override
    public void merge(AccumulatorV2<Partial, Integer> other) {
        SparkNode.find()
                .ifPresent(node -> ((PartialReports) other)
                        .partials.forEach(partial -> node.cache()
                                .results()
                                .putPartial(partial.key(), partial, partial.sizeBytes(), partial.nanos())));
    }

    @Override
    public boolean excludeFromHeartbeat() {
        return true;
    }

    @Override
    public synchronized boolean isZero() {
        return partials.isEmpty();
    }

    @Override
    public synchronized AccumulatorV2<Partial, Integer> copy() {
        PartialReports copy = new PartialReports();
        copy.partials.addAll(partials);
        return copy;
    }

    @Override
    public synchronized void reset() {
        partials.clear();
    }

    @Override
    public synchronized Integer value() {
        return partials.size();
    }
}
