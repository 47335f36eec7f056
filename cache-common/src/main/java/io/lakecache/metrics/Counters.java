package io.lakecache.metrics;

import org.jspecify.annotations.Nullable;

/** The counts of a node, or of a part of its work, which add to those of the whole. Safe for concurrent use. */
public final class Counters {
    private final Tallies tallies;
    private final @Nullable Counters parent;
    private final Breakdown<Integer> tables;
    private final Breakdown<Long> filters;

    public Counters() {
        this(new Tallies(), null, new Breakdown<>(), new Breakdown<>());
    }

    private Counters(Tallies tallies, @Nullable Counters parent, Breakdown<Integer> tables, Breakdown<Long> filters) {
        this.tallies = tallies;
        this.parent = parent;
        this.tables = tables;
        this.filters = filters;
    }

    /** Counts that start at zero. */
    public Counters child() {
        return below(new Tallies());
    }

    /** The node's counts for the table in this folder. */
    public Counters ofTable(int folder) {
        return below(tables.of(folder));
    }

    /** The node's counts for the filter with this number in the coordinator's or driver's log. Zero stands for none. */
    public Counters ofFilter(long number) {
        return number == 0 ? this : below(filters.of(number));
    }

    public Breakdown<Integer> tables() {
        return tables;
    }

    public Breakdown<Long> filters() {
        return filters;
    }

    public void increment(Counter counter) {
        add(counter, 1);
    }

    public void add(Counter counter, long amount) {
        for (Counters level = this; level != null && amount != 0; level = level.parent) {
            level.tallies.add(counter, amount);
        }
    }

    public long get(Counter counter) {
        return tallies.get(counter);
    }

    public Counts read() {
        return tallies.read();
    }

    private Counters below(Tallies part) {
        return new Counters(part, this, tables, filters);
    }
}
