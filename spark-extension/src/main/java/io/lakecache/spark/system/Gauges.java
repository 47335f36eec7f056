package io.lakecache.spark.system;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import com.google.common.base.Suppliers;
import io.lakecache.spark.node.SparkNode;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Statistics in Spark's metrics system. */
public final class Gauges {
    private Gauges() {}

    public static void register(MetricRegistry registry, String prefix, Supplier<Map<String, Long>> statistics) {
        // A sink asks for them one by one, and once more after the caches have closed.
        Supplier<Map<String, Long>> current = Suppliers.memoizeWithExpiration(
                () -> SparkNode.find().isPresent() ? statistics.get() : Map.of(), 100, TimeUnit.MILLISECONDS);
        for (String name : current.get().keySet()) {
            registry.register(prefix + name, (Gauge<Long>) () -> current.get().getOrDefault(name, 0L));
        }
    }
}
