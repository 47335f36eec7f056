package io.lakecache.testing.bench;

import java.io.Console;
import java.util.Optional;

/** A bar on standard error: redrawn in place on a terminal, and a line for each tenth elsewhere. */
final class ProgressBar {
    private static final int WIDTH = 30;

    private final String label;
    private final long total;
    private final boolean terminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private int shownPercent = -100;

    ProgressBar(String label, long total) {
        this.label = label;
        this.total = Math.max(1, total);
    }

    void show(long done) {
        draw((int) Math.min(99, 100 * done / total));
    }

    void finish() {
        draw(100);
        System.err.print(terminal ? "\n" : "");
    }

    private synchronized void draw(int percent) {
        if (percent == 100 || percent >= shownPercent + (terminal ? 1 : 10)) {
            shownPercent = percent;
            int filled = WIDTH * percent / 100;
            System.err.printf(
                    "%s [%s%s] %3d%%%s",
                    label, "#".repeat(filled), ".".repeat(WIDTH - filled), percent, terminal ? "\r" : "\n");
        }
    }
}
