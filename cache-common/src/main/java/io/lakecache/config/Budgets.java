package io.lakecache.config;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's budgets as they are now: the configured ones, and over them those that a statement has set. */
public final class Budgets {
    private static final Logger LOG = LoggerFactory.getLogger(Budgets.class);

    private final NodeSettings configured;
    private final Map<Budget, Limit> limits = new EnumMap<>(Budget.class);
    private volatile Changes changes = new Changes(System.currentTimeMillis(), Map.of());
    private volatile long adoptedMillis;

    /**
     * All that has been set on a coordinator or driver, on its way to the other nodes.
     *
     * @param millis the time of the last change, or of the process's start
     */
    public record Changes(long millis, Map<Budget, Long> bytes) implements Serializable {}

    public Budgets(NodeSettings configured) {
        this.configured = configured;
        for (Budget budget : Budget.values()) {
            limits.put(budget, new Limit(configured.bytes(budget)));
        }
    }

    public Limit of(Budget budget) {
        return requireNonNull(limits.get(budget));
    }

    public Changes changes() {
        return changes;
    }

    /** Throws, and changes nothing, if the budgets would not be valid as settings. */
    public synchronized void set(Budget budget, long bytes) {
        Map<Budget, Long> all = new EnumMap<>(Map.of(budget, bytes));
        changes.bytes().forEach(all::putIfAbsent);
        apply(new Changes(Math.max(System.currentTimeMillis(), changes.millis() + 1), all));
    }

    /** Takes a coordinator's or driver's changes, unless later ones have come. */
    public void adopt(Changes theirs) {
        if (theirs.millis() <= adoptedMillis) {
            return;
        }
        synchronized (this) {
            try {
                if (theirs.millis() > adoptedMillis) {
                    apply(theirs);
                }
            } catch (InvalidSettingException e) {
                adoptedMillis = theirs.millis();
                LOG.warn("This node keeps its budgets. {}", e.getMessage());
            }
        }
    }

    private void apply(Changes next) {
        Map<Budget, Long> all = new EnumMap<>(configured.budgets());
        all.putAll(next.bytes());
        NodeSettings valid = new NodeSettings(configured.directories(), configured.pageSizeBytes(), all);
        limits.forEach((budget, limit) -> limit.set(valid.bytes(budget)));
        changes = next;
        adoptedMillis = next.millis();
    }
}
