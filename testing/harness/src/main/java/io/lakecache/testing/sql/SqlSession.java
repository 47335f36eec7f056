package io.lakecache.testing.sql;

/** One session on an engine: settings and {@code USE} last from statement to statement. */
public interface SqlSession extends AutoCloseable {
    /** Runs a statement. Its failure is part of the answer. */
    Answer execute(String sql);

    /** Runs a statement that must succeed. */
    default Answer require(String sql) {
        Answer answer = execute(sql);
        if (answer.error() != null) {
            throw new IllegalStateException(answer.error() + "\nin: " + sql);
        }
        return answer;
    }

    @Override
    void close();
}
