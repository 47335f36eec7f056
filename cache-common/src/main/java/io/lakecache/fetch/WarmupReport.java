package io.lakecache.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakecache.fetch.Tally.Measure;
import java.io.Serializable;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Tallies by node and by partition, as named sums: the form in which an engine can carry them and add them up. */
public final class WarmupReport implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String NODE = "node";
    private static final String PARTITION = "partition";
    private static final Set<Measure> OF_PARTITIONS =
            Set.of(Measure.FOUND_BYTES, Measure.WRITTEN_BYTES, Measure.UNFIT_BYTES, Measure.UNCACHEABLE_BYTES);

    private final HashMap<String, Long> sums = new HashMap<>();

    /** A node of the cluster. Several may have one address. */
    public record Node(String id, String address) {}

    static WarmupReport of(Node node, String partition, Tally tally) {
        WarmupReport report = new WarmupReport();
        for (Measure measure : Measure.values()) {
            if (tally.get(measure) != 0) {
                report.add(name(NODE, node.address() + " " + node.id(), measure), tally.get(measure));
                if (OF_PARTITIONS.contains(measure)) {
                    report.add(name(PARTITION, partition, measure), tally.get(measure));
                }
            }
        }
        return report;
    }

    /** The names hold only letters, digits, dots, hyphens and underscores. */
    public Map<String, Long> sums() {
        return Collections.unmodifiableMap(sums);
    }

    public void add(String name, long amount) {
        sums.merge(name, amount, Long::sum);
    }

    public void add(WarmupReport other) {
        other.sums.forEach(this::add);
    }

    public Tally total() {
        return tallies(NODE, name -> "").getOrDefault("", new Tally());
    }

    /** In the order of the addresses. */
    public Map<Node, Tally> byNode() {
        Map<Node, Tally> nodes = new LinkedHashMap<>();
        tallies(NODE, name -> name).forEach((name, tally) -> {
            String[] parts = name.split(" ", 2);
            nodes.put(new Node(parts[1], parts[0]), tally);
        });
        return nodes;
    }

    public Map<String, Tally> byPartition() {
        return tallies(PARTITION, name -> name);
    }

    private Map<String, Tally> tallies(String kind, UnaryOperator<String> grouping) {
        Map<String, Tally> tallies = new TreeMap<>();
        sums.forEach((name, amount) -> {
            String[] parts = name.split("\\.", -1);
            if (parts[0].equals(kind)) {
                tallies.computeIfAbsent(
                                grouping.apply(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8)),
                                unused -> new Tally())
                        .add(Measure.valueOf(parts[2]), amount);
            }
        });
        return tallies;
    }

    private static String name(String kind, String subject, Measure measure) {
        return kind + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(subject.getBytes(UTF_8)) + "."
                + measure;
    }
}
