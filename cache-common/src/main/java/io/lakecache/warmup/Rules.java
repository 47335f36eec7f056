package io.lakecache.warmup;

import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TablePattern;
import io.lakecache.table.Row;
import io.lakecache.warmup.Definitions.Rule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Which tables may be cached. The most specific rule decides, a denial wins a tie, and without a rule a table is cached. */
record Rules(WarmupSettings settings, ClusterState state) {
    private static final int MAX_RULES = 1_000;

    boolean allows(List<String> table) throws IOException {
        return Stream.concat(configured(), state.current().rules().stream())
                .filter(rule -> rule.pattern().covers(table))
                .max(Comparator.<Rule>comparingInt(rule -> rule.pattern().specificity())
                        .thenComparing(rule -> !rule.allow()))
                .map(Rule::allow)
                .orElse(true);
    }

    void create(Statement.CreateRule create) throws IOException {
        state.definitions().update(before -> {
            List<Rule> rules = without(before, create.pattern());
            if (rules.size() >= MAX_RULES) {
                throw new StatementException("A cluster can have at most " + MAX_RULES + " cache rules");
            }
            rules.add(new Rule(create.pattern(), create.allow()));
            return before.withRules(rules);
        });
    }

    void drop(Statement.DropRule drop) throws IOException {
        state.definitions().update(before -> {
            List<Rule> rules = without(before, drop.pattern());
            if (rules.size() == before.rules().size()) {
                throw drop.position().error("No statement has made a cache rule for " + drop.pattern());
            }
            return before.withRules(rules);
        });
    }

    List<Row> rows() throws IOException {
        return Stream.concat(
                        configured().map(rule -> row(rule, "configuration")),
                        state.definitions().read().rules().stream().map(rule -> row(rule, "statement")))
                .toList();
    }

    private Stream<Rule> configured() {
        return Stream.concat(
                settings.allowedTables().stream().map(pattern -> new Rule(pattern, true)),
                settings.deniedTables().stream().map(pattern -> new Rule(pattern, false)));
    }

    private static List<Rule> without(Definitions definitions, TablePattern pattern) {
        List<Rule> rules = new ArrayList<>(definitions.rules());
        rules.removeIf(rule -> rule.pattern().toString().equalsIgnoreCase(pattern.toString()));
        return rules;
    }

    private static Row row(Rule rule, String source) {
        return Row.of(rule.pattern().toString(), rule.allow() ? "ALLOW" : "DENY", source);
    }
}
