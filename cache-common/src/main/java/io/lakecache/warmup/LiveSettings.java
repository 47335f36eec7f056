package io.lakecache.warmup;

import io.lakecache.config.Budget;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.config.TypedSetting;
import io.lakecache.result.ResultSettings;
import io.lakecache.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Changes the settings that need no restart. */
record LiveSettings(WarmupEngine engine) {
    private static final List<String> RESULTS = Stream.concat(
                    Stream.of(ResultSettings.ENABLED), ResultSettings.LIMITS.stream())
            .toList();

    void change(Statement.Configure statement, WarmupSession session) {
        TypedSetting typed = new TypedSetting(statement.key(), statement.value());
        Budget budget = Stream.of(Budget.values())
                .filter(known -> typed.is(known.key()))
                .findFirst()
                .orElse(null);
        try {
            if (budget == null) {
                engine.cache().results().configure(current -> current.with(resultSetting(typed), typed.value()));
            } else if (typed.bytes() < 0) {
                throw new InvalidSettingException(
                        budget.key(), "must be a size, such as 20GB, not '" + typed.value() + "'");
            } else {
                engine.cache().budgets().set(budget, typed.bytes());
                session.spreadBudgets();
            }
        } catch (InvalidSettingException e) {
            throw statement.position().error("Cannot set " + e.key() + ": " + e.problem());
        }
    }

    private static String resultSetting(TypedSetting typed) {
        return RESULTS.stream()
                .filter(typed::is)
                .findFirst()
                .orElseThrow(() -> new InvalidSettingException(
                        typed.key(),
                        "only these can be changed while Lakecache runs: "
                                + String.join(
                                        ", ",
                                        Stream.concat(
                                                        RESULTS.stream(),
                                                        Stream.of(Budget.values())
                                                                .map(Budget::key))
                                                .toList())));
    }
}
