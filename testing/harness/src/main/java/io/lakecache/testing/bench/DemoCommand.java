package io.lakecache.testing.bench;

import io.lakecache.testing.bench.Contest.Side;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.TextTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code ./demo}. */
@Command(
        name = "demo",
        description =
                "Runs a small dashboard on the stock engine and on Lakecache. Restarts the sandbox with empty caches.")
public final class DemoCommand implements Callable<Integer> {
    private static final double SCALE = 2;

    private record Panel(String title, String query) {}

    private static final List<Panel> DASHBOARD = List.of(
            new Panel(
                    "Complaints by ship mode",
                    "SELECT l_shipmode, count(*) FROM $table WHERE l_comment LIKE '%furious%requests%' GROUP BY 1 ORDER BY 1"),
            new Panel(
                    "Revenue from discounts",
                    "SELECT sum(l_extendedprice * l_discount) FROM $table WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"),
            new Panel(
                    "Largest flagged orders",
                    "SELECT l_orderkey, l_extendedprice FROM $table WHERE regexp_like(l_comment, 'bold [a-z]+ foxes') ORDER BY 2 DESC, 1 LIMIT 10"));

    @Override
    public Integer call() throws IOException, InterruptedException {
        Sandbox sandbox = new Sandbox(Layout.standard());
        System.err.println("Starting the S3 server and Trino ...");
        sandbox.restartEmpty(TrinoContest.options(TrinoVersion.V483, 0, Map.of()));
        try (Contest contest = new TrinoContest(sandbox, new Lineitem("demo", SCALE), Format.ICEBERG)) {
            show(contest);
        }
        System.err.println("Starting Spark with and without Lakecache ...");
        try (Contest contest =
                new SparkContest(sandbox, new Lineitem("demo", SCALE), Format.ICEBERG, SparkContest.PeerData.S3, 0)) {
            show(contest);
        }
        System.out.printf(
                "The sandbox is still running at %s. Query it with testing/sandbox sql, and end it with testing/sandbox stop.%n",
                sandbox.jdbcUrl());
        return 0;
    }

    private static void show(Contest contest) {
        Referee referee = new Referee(contest);
        System.out.printf("%n== %s: the stock engine beside Lakecache ==%n", contest.name());
        refresh(referee, "First run: nothing is cached");
        refresh(referee, "Second run: Lakecache learns the filters");
        refresh(referee, "Third run");
        refresh(referee, "Fourth run");
        System.out.printf("%nInserting 1%% more rows and deleting a few ...%n");
        referee.changeTable();
        refresh(referee, "First run after the change");
        refresh(referee, "Second run after the change");
        System.out.printf("%nAll answers are equal.%n%n");
    }

    /** The referee ends the demo if an answer differs. */
    private static void refresh(Referee referee, String title) {
        TextTable table = new TextTable(
                List.of("query", "stock", "read from S3", "Lakecache", "read from S3", "speed-up", "answers"));
        for (Panel panel : DASHBOARD) {
            Sandbox.Measurement stock = referee.run(Side.PEER, panel.query());
            Sandbox.Measurement lake = referee.run(Side.LAKECACHE, panel.query());
            table.add(List.of(
                    panel.title(),
                    "%.0f ms".formatted(stock.answer().millis()),
                    TextTable.bytes(stock.storageBytes()),
                    "%.0f ms".formatted(lake.answer().millis()),
                    TextTable.bytes(lake.storageBytes()),
                    "%.1fx".formatted(stock.answer().millis() / lake.answer().millis()),
                    "equal"));
        }
        System.out.printf("%n%s%n%s", title, table);
    }
}
