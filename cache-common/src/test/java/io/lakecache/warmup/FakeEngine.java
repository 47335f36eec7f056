package io.lakecache.warmup;

import io.lakecache.NodeCache;
import io.lakecache.config.Clearing;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.health.PartitionHealth;
import io.lakecache.health.StoredFile;
import io.lakecache.metrics.Counts;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.state.StateFiles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** An engine whose tables are just versions, with a clock that tests move. */
final class FakeEngine extends Clock implements WarmupEngine {
    final Map<String, String> versions =
            new ConcurrentHashMap<>(Map.of("sales.a", "1", "sales.b", "1", "other.c", "1"));
    final Set<String> nodes = new HashSet<>(Set.of("one"));

    /** Each warm-up, as the user and the table. */
    final List<String> warmed = new CopyOnWriteArrayList<>();

    /** Those of every table. */
    final List<StoredFile> files = new CopyOnWriteArrayList<>();

    volatile Callable<?> duringWarmUp = () -> "";
    private volatile Instant now = Instant.parse("2027-03-26T12:00:00Z");

    void advance(Duration time) {
        now = now.plus(time);
    }

    WarmupSession session(String user) {
        return new Session(new Owner(user, "lake", List.of("sales"), "Europe/Paris", Map.of()));
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return this;
    }

    @Override
    public Dialect dialect() {
        return Dialect.SPARK;
    }

    @Override
    public String stateName() {
        return "fake";
    }

    @Override
    public StateFiles openRemoteState(String location) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public Owner serviceOwner() {
        return session("service").owner();
    }

    @Override
    public boolean canActFor(Owner owner) {
        return true;
    }

    @Override
    public <T> T actFor(Owner owner, Function<WarmupSession, T> work) {
        return work.apply(new Session(owner));
    }

    @Override
    public NodeCache cache() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean trusts(String user) {
        return true;
    }

    @Override
    public Set<String> nodes() {
        return Set.copyOf(nodes);
    }

    private final class Session implements WarmupSession {
        private final Owner owner;

        Session(Owner owner) {
            this.owner = owner;
        }

        @Override
        public Owner owner() {
            return owner;
        }

        @Override
        public List<String> qualify(TableReference table) {
            return Stream.concat(
                            Stream.of("lake", "sales").limit(3 - table.parts().size()), table.parts().stream())
                    .toList();
        }

        @Override
        public List<String> schemas(List<String> parent) {
            return List.of("sales", "other");
        }

        @Override
        public List<String> tables(List<String> schema) {
            return versions.keySet().stream()
                    .filter(name -> name.startsWith(schema.get(1) + "."))
                    .map(name -> name.split("\\.")[1])
                    .toList();
        }

        @Override
        public Optional<String> version(List<String> table) {
            return Optional.ofNullable(versions.get(table.get(1) + "." + table.get(2)));
        }

        @Override
        public void validate(CacheSelect select) {
            version(qualify(select.table())).orElseThrow(() -> new IllegalStateException("No table " + select.table()));
        }

        @Override
        public WarmupReport warm(CacheSelect select, Warming warming, IntConsumer progress) {
            validate(select);
            warmed.add(owner.user() + " " + qualify(select.table()).get(2));
            try {
                duringWarmUp.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            return new WarmupReport();
        }

        @Override
        public WarmupReport warmFiles(CacheSelect select, Warming warming, Map<String, String> partitions) {
            warmed.add(warming.pages() + " " + new TreeSet<>(partitions.keySet()));
            return new WarmupReport();
        }

        @Override
        public List<StoredFile> storedFiles(List<String> table) {
            return List.copyOf(files);
        }

        /** Leaves one file in place of each partition's untidy ones. */
        @Override
        public void compact(List<String> table, List<PartitionHealth> partitions, WarmupOptions options) {
            for (PartitionHealth health : partitions) {
                files.removeAll(health.untidy());
                files.add(new StoredFile(
                        "%s by %s on %s"
                                .formatted(
                                        health.partition().name(),
                                        owner.user(),
                                        options.parallelism().orElseThrow()),
                        1,
                        health.partition(),
                        Set.of()));
            }
        }

        @Override
        public TableFiles files(List<String> table) {
            return new TableFiles("s3://lake/" + table.get(2), Set.of());
        }

        @Override
        public List<KeyColumn> keyColumns(List<String> table) {
            return List.of(new KeyColumn("id", "bigint", true, true));
        }

        @Override
        public Map<String, Long> clear(Clearing clearing) {
            return Map.of();
        }

        @Override
        public void spreadBudgets() {}

        @Override
        public boolean mayRun(CacheSelect select) {
            return true;
        }

        @Override
        public Map<Long, Counts> filterCounts() {
            return Map.of();
        }
    }
}
