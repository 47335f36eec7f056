package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Runs each scenario in a sandbox of its own, which is deleted if all goes well. */
public record FaultsSuite(Layout layout, Dialect dialect, long seed, int rounds, int kills, Duration soak) {
    /** Spark has no catalogs to drop. */
    public List<String> scenarios() {
        return dialect == Dialect.TRINO
                ? List.of("damage", "scaling", "kills", "soak", "catalogs", "restart")
                : List.of("damage", "scaling", "kills", "soak", "restart");
    }

    public Report run(String scenario) throws IOException, InterruptedException {
        if (!scenarios().contains(scenario)) {
            throw new SandboxException("Unknown scenario %s. There are %s".formatted(scenario, scenarios()));
        }
        Sandbox sandbox = new Sandbox(new Layout(
                layout.root(),
                layout.home()
                        .resolve("faults")
                        .resolve(scenario + "-" + dialect.name().toLowerCase(Locale.ROOT))));
        sandbox.stop();
        Directories.delete(sandbox.layout().home());
        Report report;
        try {
            report = switch (scenario) {
                case "damage" -> new Breakage(sandbox, dialect, seed).damage();
                case "kills" -> new Breakage(sandbox, dialect, seed).kills(kills);
                case "scaling" ->
                    dialect == Dialect.TRINO ? new Scaling(sandbox).onTrino() : new Scaling(sandbox).onSpark();
                case "soak" -> new Leaks(sandbox, dialect, seed).soak(soak);
                case "catalogs" -> new Leaks(sandbox, dialect, seed).catalogs();
                default -> new Restart(sandbox, dialect, rounds).run();
            };
        } finally {
            sandbox.stop();
        }
        if (report.figures().stream().allMatch(Report.Figure::met)) {
            Directories.delete(sandbox.layout().home());
        }
        return report;
    }
}
