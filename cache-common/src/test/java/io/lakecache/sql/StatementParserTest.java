package io.lakecache.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.store.Hold;
import io.lakecache.table.Shape;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParserTest {
    private static Statement parse(String text) {
        return StatementParser.parse(text, Dialect.SPARK).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "CACHE TABLE t",
                "CACHE LAZY TABLE t AS SELECT 1",
                "CLEAR CACHE",
                "SHOW TABLES",
                "DROP TABLE task",
                "SELECT 'cache select",
                "/* cache select",
                "ALTER TABLE vcluster ADD COLUMN c int",
                "'cache' select",
                "CREATE TABLE cache (rule int)"
            })
    void otherStatementsAreLeftAlone(String text) {
        assertThat(StatementParser.parse(text, Dialect.SPARK)).isEmpty();
    }

    @Test
    void theQueryKeepsItsPositions() {
        String text =
                "-- warm\n  Cache /* a /* nested */ one */ sELECT `a b`, s.x\nFROM `my``db`.t x WHERE a = ';)' properties('Verbose' = TRUE) ;; -- done";
        CacheSelect select = (CacheSelect) parse(text);
        assertThat(select.query().strip()).isEqualTo("sELECT `a b`, s.x\nFROM `my``db`.t x WHERE a = ';)'");
        assertThat(select.query().indexOf("sELECT")).isEqualTo(text.indexOf("sELECT"));
        assertThat(select.table().parts()).containsExactly("my`db", "t");
        assertThat(select.shape()).isEqualTo(Shape.WARMUP_BY_NODE);
        assertThat(StatementParser.parseSelect(select.definition(), Dialect.SPARK)
                        .options())
                .isEqualTo(select.options());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "offset > 5 AND limit = 1",
                "t.limit IN (1, 2)",
                "s = 'order by \\' limit'",
                "s RLIKE r'\\' AND a = 1",
                "properties['k'] = 'v'",
                "x = (((1)))",
                "extract(year FROM d) = 2020"
            })
    void conditionsAreTheEnginesBusiness(String condition) {
        assertThat(((CacheSelect) parse("cache select * from t where " + condition)).query())
                .endsWith(condition);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        CACHE SELECT a FROM t ORDER BY a | line 1:23: CACHE SELECT does not support ORDER BY
        CACHE SELECT a FROM t WHERE a = 1 limit 3 | line 1:35: CACHE SELECT does not support LIMIT
        CACHE SELECT a FROM t GROUP BY a | line 1:23: CACHE SELECT does not support GROUP BY
        CACHE SELECT a FROM t LEFT JOIN u ON a = b | line 1:28: CACHE SELECT does not support joins
        CACHE SELECT a FROM t, u | line 1:22: CACHE SELECT does not support joins
        CACHE SELECT a FROM t UNION SELECT a FROM u | line 1:23: CACHE SELECT does not support UNION
        CACHE SELECT a FROM t WHERE a IN (SELECT 1) | line 1:35: CACHE SELECT does not support subqueries
        CACHE SELECT DISTINCT a FROM t | line 1:14: CACHE SELECT does not support DISTINCT
        CACHE SELECT count(*) FROM t | line 1:19: Expected a comma or FROM
        CACHE SELECT FROM t | line 1:14: Expected * or the name of a column
        CACHE SELECT a FROM t; DROP TABLE t | line 1:24: Expected the end of the statement
        CACHE SELECT a FROM t WHERE s = 'x | line 1:33: This quote is never closed
        CACHE SELECT a FROM t PROPERTIES("verbos"="true") | line 1:34: Unknown property 'verbos'
        CACHE SELECT a FROM t PROPERTIES("verbose"="yes") | line 1:34: Invalid value 'yes' for the property verbose
        CACHE SELECT a FROM t PROPERTIES("ttl"="P101Y") | line 1:34: Invalid value 'P101Y' for the property ttl
        CACHE SELECT a FROM t PROPERTIES("ttl"="9999999999 years") | line 1:34: Invalid value '9999999999 years'
        CACHE SELECT a FROM t PROPERTIES(pool=a, resource_group=b) | line 1:42: The property resource_group is given twice
        SUBMIT TASK x SCHEDULE EVERY(INTERVAL 0 DAY) AS CACHE SELECT * FROM t | line 1:39: Invalid interval '0 DAY'
        SUBMIT TASK x SCHEDULE EVERY(INTERVAL -1 DAY) AS CACHE SELECT * FROM t | line 1:39: Invalid interval '-1 DAY'
        SUBMIT TASK x SCHEDULE EVERY(INTERVAL 5 fortnight) AS CACHE SELECT * FROM t | line 1:39: Invalid interval '5 fortnight'
        SUBMIT TASK x SCHEDULE START('2027-02-30') EVERY(INTERVAL 1 DAY) AS CACHE SELECT * FROM t | line 1:30: Invalid START time
        SUBMIT TASK x AS INSERT INTO t VALUES (1) | line 1:18: Expected CACHE SELECT
        SUBMIT TASK AS CACHE SELECT * FROM t | line 1:13: Expected the task's name
        ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES="a.b c.d" | line 1:43: Cannot read the list of tables
        COMPACT TABLE t ABOVE SCORE -1 | line 1:29: Expected a whole number
            SHOW TABLE HEALTH t | line 1:19: Expected FOR
            CLEAR LAKECACHE blob | line 1:17: Unknown layer 'blob'
        """)
    void errorsNameTheCauseAndThePosition(String text, String message) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(StatementException.class)
                .hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-02-03 07:00:00",
                "2027-02-03T07:00",
                "2027/2/3 7:00",
                " 2027-02-03 07:00:00.000 ",
                "2027-02-03t07:00:00Z",
                "2027-02-03 07:00 Europe/Paris"
            })
    void startTimesAsPeopleWriteThem(String time) {
        Statement.SubmitTask task =
                (Statement.SubmitTask) parse("submit task BI properties(\"pipeline_dop\"=\"1\") schedule START('" + time
                        + "') EVERY(interval '2' days) as cache select * from t");
        assertThat(task.schedule().start()).isEqualTo(LocalDateTime.of(2027, 2, 3, 7, 0));
        assertThat(task.schedule().unit()).isEqualTo(ChronoUnit.DAYS);
        assertThat(task.options().parallelism()).contains(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7200", "2h", "120 minutes", "PT2H", "pt120m", "P0DT2H"})
    void aTtlAloneGivesAPriority(String ttl) {
        assertThat(WarmupOptions.NONE.with("TTL", ttl).hold(Instant.EPOCH)).isEqualTo(new Hold(1, 7_200_000));
    }

    @Test
    void listsOfPatterns() {
        Statement.SetPreload set =
                (Statement.SetPreload) parse("alter vcluster default set preload_tables = ' sales.* ,, `a.b`.dim_*,'");
        assertThat(set.cluster()).isNull();
        assertThat(set.tables())
                .extracting(TablePattern::parts)
                .containsExactly(List.of("sales", "*"), List.of("a.b", "dim_*"));
        assertThat(set.tables().get(0).covers(List.of("lake", "SALES", "orders")))
                .isTrue();
        assertThat(set.tables().get(1).covers(List.of("lake", "a.b", "fact_dim_")))
                .isFalse();
        assertThat(TablePattern.matches("a*b*b", "ab")).isFalse();
    }

    @Test
    void longAndDeepStatementsAreReadOrRefused() {
        String deep = "(".repeat(100_000) + "a" + ")".repeat(100_000);
        assertThat(((CacheSelect) parse("CACHE SELECT a FROM t WHERE " + deep)).query())
                .endsWith(deep);
        assertThatThrownBy(() -> parse("CACHE SELECT a FROM t WHERE a IN (" + "1,".repeat(3 << 20) + "1)"))
                .hasMessageContaining("characters, and may have");
    }
}
