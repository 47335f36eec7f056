package io.lakecache.sql;

import io.lakecache.config.Layer;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.table.Shape;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Recognises our statements by their first words, and leaves every other to the engine. */
public final class StatementParser {
    private static final int MAX_CHARACTERS = 4 << 20;

    private final Tokens tokens;

    private StatementParser(String text, Dialect dialect) {
        this.tokens = new Tokens(text, dialect);
    }

    /** Empty if the statement is not ours. */
    public static Optional<Statement> parse(String text, Dialect dialect) {
        StatementParser parser = new StatementParser(text, dialect);
        return Optional.ofNullable(parser.rule()).map(parser::whole);
    }

    /** Takes a SELECT, with or without the word CACHE and the PROPERTIES. */
    public static CacheSelect parseSelect(String text, Dialect dialect) {
        StatementParser parser = new StatementParser(text, dialect);
        return parser.whole(parser::select);
    }

    /** As {@link #parseSelect}, or a COMPACT TABLE. */
    public static Statement.Job parseJob(String text, Dialect dialect) {
        StatementParser parser = new StatementParser(text, dialect);
        return parser.whole(parser::job);
    }

    private <T> T whole(Supplier<T> rule) {
        if (tokens.text.length() > MAX_CHARACTERS) {
            throw new StatementException(
                    "The statement has %s characters, and may have %s".formatted(tokens.text.length(), MAX_CHARACTERS));
        }
        T statement = rule.get();
        tokens.expectEnd();
        return statement;
    }

    private @Nullable Supplier<Statement> rule() {
        if (tokens.at("CACHE", "SELECT") || tokens.at("COMPACT", "TABLE")) {
            return this::job;
        } else if (tokens.accept("SHOW", "TABLE", "HEALTH")) {
            return new HealthParser(tokens)::show;
        } else if (tokens.accept("SUBMIT", "TASK")) {
            return this::submitTask;
        } else if (tokens.accept("DROP", "TASK")) {
            return this::dropTask;
        } else if (tokens.accept("ALTER", "VCLUSTER")) {
            return this::setPreload;
        } else if (tokens.at("SHOW", "PRELOAD") || tokens.at("SHOW", "VCLUSTER") || tokens.at("SHOW", "EXTENDED")) {
            return this::showPreload;
        } else if (tokens.accept("ALTER", "LAKECACHE")) {
            return this::configure;
        } else if (tokens.accept("CREATE", "KEY", "INDEX")) {
            return new IndexParser(tokens)::create;
        } else if (tokens.accept("DROP", "KEY", "INDEX")) {
            return new IndexParser(tokens)::drop;
        } else if (tokens.accept("SHOW", "KEY", "INDEXES")) {
            return () -> new Statement.Show(Shape.KEY_INDEXES);
        } else if (tokens.accept("CLEAR", "LAKECACHE")) {
            return this::clear;
        } else if (tokens.accept("CREATE", "CACHE", "RULE")) {
            return this::createRule;
        } else if (tokens.accept("DROP", "CACHE", "RULE")) {
            return this::dropRule;
        }
        return tokens.accept("SHOW", "CACHE", "RULES") ? () -> new Statement.Show(Shape.CACHE_RULES) : null;
    }

    private CacheSelect select() {
        return new SelectParser(tokens).parse();
    }

    private Statement.Job job() {
        return tokens.at("COMPACT") ? new HealthParser(tokens).compact() : select();
    }

    private Statement submitTask() {
        Position position = tokens.position();
        if (tokens.at("AS", "CACHE")
                || tokens.at("AS", "COMPACT")
                || tokens.at("SCHEDULE", "EVERY")
                || tokens.at("SCHEDULE", "START")) {
            throw tokens.unexpected("the task's name");
        }
        String name = tokens.value("the task's name");
        WarmupOptions options = SelectParser.properties(tokens);
        Recurrence schedule = tokens.accept("SCHEDULE") ? schedule() : null;
        options = options.overriddenBy(SelectParser.properties(tokens));
        tokens.expect("AS");
        if (!tokens.at("CACHE") && !tokens.at("COMPACT")) {
            throw tokens.unexpected("CACHE SELECT or COMPACT TABLE");
        }
        return new Statement.SubmitTask(name, position, options, schedule, job());
    }

    private Recurrence schedule() {
        Token start = null;
        if (tokens.accept("START")) {
            tokens.expect("(");
            start = tokens.peek();
            if (start.kind() != Token.Kind.STRING && start.kind() != Token.Kind.QUOTED) {
                throw tokens.unexpected("the START time in quotes");
            }
            tokens.next();
            tokens.expect(")");
        }
        tokens.expect("EVERY", "(", "INTERVAL");
        Token first = tokens.peek();
        StringBuilder interval = new StringBuilder();
        while (!tokens.at(")") && !tokens.at("AS") && !tokens.atEnd()) {
            interval.append(tokens.peek().start() > tokens.previous().end() ? " " : "")
                    .append(tokens.next().text());
        }
        Recurrence every =
                tokens.located(first, () -> Recurrence.every(interval.toString().strip()));
        tokens.expect(")");
        Token time = start;
        return time == null ? every : tokens.located(time, () -> every.startingAt(time.text()));
    }

    private Statement dropTask() {
        boolean ifExists = tokens.accept("IF", "EXISTS");
        Position position = tokens.position();
        return new Statement.DropTask(tokens.value("the task's name"), position, ifExists);
    }

    private Statement setPreload() {
        Position position = tokens.position();
        String cluster = cluster();
        tokens.expect("SET", "PRELOAD_TABLES", "=");
        Token list = tokens.peek();
        if (list.kind() == Token.Kind.WORD) {
            throw tokens.unexpected("the list of tables in quotes");
        }
        tokens.value("the list of tables in quotes");
        return new Statement.SetPreload(
                cluster, tokens.located(list, () -> TablePattern.parseList(list.text())), position);
    }

    private Statement showPreload() {
        tokens.expect("SHOW");
        boolean extended = tokens.accept("EXTENDED");
        boolean named = tokens.accept("VCLUSTER");
        Position position = tokens.position();
        String cluster = named ? cluster() : null;
        tokens.expect("PRELOAD", "CACHED", "STATUS");
        String where = null;
        if (tokens.accept("WHERE")) {
            if (tokens.atEnd()) {
                throw tokens.unexpected("a condition");
            }
            where = condition();
        }
        return new Statement.ShowPreload(cluster, position, extended, where);
    }

    /** Some columns of the status are named by reserved words, and are quoted here for the engine. */
    private String condition() {
        StringBuilder condition = new StringBuilder();
        while (!tokens.atEnd()) {
            int gapStart = tokens.previous().end();
            Token token = tokens.next();
            condition.append(
                    token.is("table") || token.is("schema") || token.is("partition")
                            ? " " + tokens.dialect.quote(List.of(token.text()))
                            : tokens.text.substring(gapStart, token.end()));
        }
        return condition.toString();
    }

    private @Nullable String cluster() {
        return tokens.accept("DEFAULT") ? null : tokens.value("DEFAULT or a cluster's name");
    }

    private Statement clear() {
        Token first = tokens.peek();
        String layer = tokens.atEnd() || tokens.at("FOR") ? null : tokens.name("a layer");
        Set<Layer> layers = tokens.located(first, () -> Statement.Clear.layers(layer));
        tokens.accept("CACHE");
        TableReference table = null;
        if (tokens.accept("FOR")) {
            tokens.expect("TABLE");
            table = tokens.table();
        }
        return new Statement.Clear(layers, table);
    }

    private Statement configure() {
        tokens.expect("SET");
        Position position = tokens.position();
        StringBuilder key = new StringBuilder(tokens.value("a setting's name"));
        while (tokens.at(".") || tokens.at("-")) {
            key.append(tokens.next().text()).append(tokens.name("the rest of the setting's name"));
        }
        tokens.expect("=");
        return new Statement.Configure(key.toString(), tokens.value("the setting's value"), position);
    }

    private Statement createRule() {
        boolean allow = tokens.accept("ALLOW");
        if (!allow && !tokens.accept("DENY")) {
            throw tokens.unexpected("ALLOW or DENY");
        }
        return new Statement.CreateRule(pattern(), allow);
    }

    private Statement dropRule() {
        Position position = tokens.position();
        return new Statement.DropRule(pattern(), position);
    }

    /** Bare, or as a string. */
    private TablePattern pattern() {
        Token first = tokens.peek();
        boolean string = first.kind() == Token.Kind.STRING
                || (first.kind() == Token.Kind.QUOTED && !tokens.peek(1).is("."));
        return string
                ? tokens.located(tokens.next(), () -> TablePattern.parse(first.text()))
                : TablePattern.read(tokens);
    }
}
