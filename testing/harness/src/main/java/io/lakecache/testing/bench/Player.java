package io.lakecache.testing.bench;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One engine, with or without Lakecache, as the suite {@code unseen} asks it. */
sealed interface Player extends AutoCloseable {
    int CLIENTS = 16;

    SqlSession session();

    /** Makes a table known to the session, and returns its name there. */
    String open(Copy table);

    default Answer ask(Question question, String table) {
        return session().execute(question.sql(table));
    }

    /** Each statement has a client of its own. */
    List<Answer> together(List<String> statements);

    @Override
    void close();

    /** {@code catalog} is that for Iceberg. */
    record Trino(String catalog, List<SqlSession> clients) implements Player {
        Trino(String catalog, Supplier<SqlSession> connect) {
            this(catalog, Stream.generate(connect).limit(CLIENTS).toList());
        }

        @Override
        public SqlSession session() {
            return clients.getFirst();
        }

        @Override
        public String open(Copy table) {
            return table.format().catalog(catalog) + "." + table.schema() + "." + table.trinoName();
        }

        @Override
        public List<Answer> together(List<String> statements) {
            List<CompletableFuture<Answer>> answers = IntStream.range(0, statements.size())
                    .mapToObj(client -> CompletableFuture.supplyAsync(
                            () -> clients.get(client).execute(statements.get(client)), Thread.ofPlatform()::start))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        }

        @Override
        public void close() {
            clients.forEach(SqlSession::close);
        }
    }

    /** {@code local} says whether it reads the S3 server's directory. */
    record Spark(SparkSqlSession session, boolean local, boolean dataFrames) implements Player {
        @Override
        public String open(Copy table) {
            if (table.format() == Format.ICEBERG) {
                return "lake." + table.schema() + "." + table.table();
            }
            table.open(session, "", local);
            return table.table();
        }

        @Override
        public Answer ask(Question question, String table) {
            return dataFrames
                    ? session.frame(Map.of("table", table, "question", question))
                    : Player.super.ask(question, table);
        }

        @Override
        public List<Answer> together(List<String> statements) {
            return session.together(statements);
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
