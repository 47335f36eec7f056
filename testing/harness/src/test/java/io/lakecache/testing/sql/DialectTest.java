package io.lakecache.testing.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DialectTest {
    @Test
    void semicolonsInQuotesAndCommentsDoNotSplit() {
        assertThat(
                        Dialect.TRINO.split(
                                "\uFEFF-- it's; a title\r\nSELECT ';''', \"a;b\" /* ; */ FROM t;;\r\n\r\nselect 'x\\'; -- done;"))
                .containsExactly("SELECT ';''', \"a;b\" /* ; */ FROM t", "select 'x\\'");
    }

    @Test
    void sparkHasEscapesAndBackticks() {
        assertThat(Dialect.SPARK.split("SELECT 'a\\';b', `c;d`, r'e\\'; SELECT 2"))
                .containsExactly("SELECT 'a\\';b', `c;d`, r'e\\'", "SELECT 2");
    }

    @Test
    void aHugeLiteralIsNoProblem() {
        String statement = "SELECT '" + "a\\b".repeat(500_000) + "'";
        assertThat(Dialect.SPARK.split(statement + ";")).containsExactly(statement);
    }
}
