package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The table under test, with its writer and the stock engine's answers at each of its snapshots. */
final class Events {
    static final String LAKE = "lake.faults.events";

    private static final int PARTITION_ROWS = 25_000;
    private static final int BATCH_ROWS = 1_000;
    private static final int COMMITS_PER_COMPACTION = 15;
    private static final int STOCK_ATTEMPTS = 8;

    private final Cluster cluster;
    private final String stock;
    private final int partitions;
    private final List<String> snapshots = new ArrayList<>();
    private final Map<String, Answer> expected = new HashMap<>();

    /** Creates it, with half a megabyte in each partition. */
    Events(Cluster cluster, int partitions) {
        this.partitions = partitions;
        this.cluster = cluster;
        this.stock = cluster.stockCatalog() + ".faults.events";
        cluster.stock().require("CREATE SCHEMA " + cluster.stockCatalog() + ".faults");
        cluster.stock()
                .require("CREATE TABLE %s %s AS %s"
                        .formatted(
                                stock,
                                isTrino()
                                        ? "WITH (partitioning = ARRAY['g'])"
                                        : "USING iceberg PARTITIONED BY (g) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'read.split.target-size' = '16777216')",
                                rows(0, partitions * PARTITION_ROWS, "id % " + partitions)));
        noteSnapshot();
    }

    /** Most repeat, one in five does not, and some are look-ups by key or read everything. */
    static String query(Random random) {
        int n = random.nextInt(5) == 0 ? random.nextInt(1_000_000) : random.nextInt(4);
        return switch (random.nextInt(5)) {
            case 0 -> "SELECT count(*), sum(id), max(s) FROM $t WHERE s LIKE '%%%03d%%'".formatted(n % 1000);
            case 1 ->
                "SELECT g, count(*), sum(id) FROM $t WHERE k %% 997 = %d GROUP BY 1 ORDER BY 1".formatted(n % 997);
            case 2 -> "SELECT id, s FROM $t WHERE k = %d ORDER BY 1".formatted(random.nextInt(1_000_000));
            case 3 ->
                "SELECT count(*), min(s) FROM $t WHERE id IN (SELECT k FROM $t WHERE id %% 5003 = %d)"
                        .formatted(n % 5003);
            default -> "SELECT count(*), sum(k), max(s) FROM $t WHERE id <> " + n;
        };
    }

    /** Appends, deletes or compacts, as a writer that knows nothing of Lakecache. A fault may undo it. */
    synchronized void change() {
        int number = snapshots.size();
        cluster.stock()
                .execute(
                        number % COMMITS_PER_COMPACTION == 0
                                ? isTrino()
                                        ? "ALTER TABLE " + stock + " EXECUTE optimize"
                                        : "CALL lake.system.rewrite_data_files(table => 'faults.events', options => map('min-input-files', '2'))"
                                : number % 2 == 0
                                        ? "DELETE FROM %s WHERE g = %d AND id %% 101 = %d"
                                                .formatted(stock, number / 2 % partitions, number / 2 % 101)
                                        : "INSERT INTO %s %s"
                                                .formatted(
                                                        stock,
                                                        rows(
                                                                partitions * PARTITION_ROWS + number * BATCH_ROWS,
                                                                BATCH_ROWS,
                                                                Integer.toString(number / 2 % partitions))));
        noteSnapshot();
        expected.keySet()
                .removeIf(query -> snapshots.subList(Math.max(0, snapshots.size() - 3), snapshots.size()).stream()
                        .noneMatch(query::contains));
    }

    /** The number of commits that have ended. */
    synchronized int version() {
        return snapshots.size() - 1;
    }

    /** Whether stock gives this answer at some snapshot since that version. */
    synchronized boolean isRight(String query, int since, Answer answer) {
        return snapshots.subList(since, snapshots.size()).stream()
                .map(snapshot -> query.replace("$t", stock + " FOR VERSION AS OF " + snapshot))
                .anyMatch(pinned ->
                        expected.computeIfAbsent(pinned, this::askStock).sameRows(answer));
    }

    private void noteSnapshot() {
        snapshots.add(askStock("SELECT snapshot_id FROM %s WHERE name = 'main'"
                        .formatted(isTrino() ? cluster.stockCatalog() + ".faults.\"events$refs\"" : stock + ".refs"))
                .value());
    }

    /** The faults reach the stock engine too. */
    private Answer askStock(String query) {
        Answer answer = cluster.stock().execute(query);
        for (int attempt = 1; answer.error() != null; attempt++) {
            if (attempt == STOCK_ATTEMPTS) {
                throw new SandboxException("The stock engine keeps failing: " + answer.error());
            }
            answer = cluster.stock().execute(query);
        }
        return answer;
    }

    private String rows(int first, int count, String partition) {
        return isTrino()
                ? """
                SELECT id, id * 7919 %% 1000003 k, %s g, lower(to_hex(md5(to_utf8(CAST(id AS varchar))))) s
                FROM (SELECT %d + a * 1000 + b id FROM UNNEST(sequence(0, %d)) x(a), UNNEST(sequence(0, 999)) y(b))""".formatted(partition, first, count / 1000 - 1)
                : "SELECT id, id * 7919 %% 1000003 k, %s g, md5(string(id)) s FROM range(%d, %d)"
                        .formatted(partition, first, first + count);
    }

    private boolean isTrino() {
        return cluster.dialect() == Dialect.TRINO;
    }
}
