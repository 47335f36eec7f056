package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import java.util.HashMap;
import java.util.Map;

/** Runs queries, and stops the benchmark at the first answer that differs from an earlier one to the same query. */
final class Referee {
    private final Contest contest;
    private final Map<String, Answer> answers = new HashMap<>();

    Referee(Contest contest) {
        this.contest = contest;
    }

    Sandbox.Measurement run(Contest.Side side, String query) {
        Sandbox.Measurement measurement = contest.run(side, query);
        Answer answer = measurement.answer();
        if (answer.error() != null) {
            throw new SandboxException("%s failed: %s%nin: %s".formatted(side, answer.error(), query));
        }
        Answer earlier = answers.computeIfAbsent(query, _ -> answer);
        if (!earlier.sameRows(answer)) {
            throw new SandboxException("The answers differ: %s gave %s, after %s%nin: %s"
                    .formatted(side, answer.rows(), earlier.rows(), query));
        }
        return measurement;
    }

    double millis(Contest.Side side, String query) {
        return run(side, query).answer().millis();
    }

    void changeTable() {
        contest.change();
        answers.clear();
    }
}
