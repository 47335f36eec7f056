package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Lineitem as the Iceberg table itself, or as a copy in another format. */
record BenchTable(Sandbox sandbox, Lineitem source, Format format) {
    static final String COLUMNS = """
            (l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int, l_quantity double, l_extendedprice double, l_discount double, l_tax double,
            l_returnflag string, l_linestatus string, l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct string, l_shipmode string, l_comment string)""";

    /** In Spark. */
    String name() {
        return format == Format.ICEBERG ? "lake." + source.name() : source.table();
    }

    Copy copy() {
        return new Copy(sandbox, source.schema(), source.table(), format);
    }

    /** The same at a hundredth of scale 1. */
    BenchTable tiny() {
        return new BenchTable(sandbox, new Lineitem(source.schema(), 0.01), format);
    }

    /** Makes the copy unless it exists. */
    void prepare(SqlSession spark) throws IOException {
        if (format != Format.ICEBERG && !copy().exists()) {
            copy().write(spark, List.of());
        }
        reset();
    }

    /** Has a session see the table as it is now. */
    void open(SqlSession spark, boolean local) {
        if (format != Format.ICEBERG) {
            copy().open(spark, format == Format.CSV ? COLUMNS : "", local);
        }
    }

    /** Appends 1% more rows and, where the format can, deletes a few from all over the table. */
    void change(SqlSession writer) {
        if (format == Format.ICEBERG) {
            try (SqlSession trino = sandbox.trino()) {
                source.change(trino);
            }
            return;
        }
        String target = format == Format.DELTA ? "delta.`" + copy().directory().toUri() + "`" : name();
        writer.require("INSERT INTO %s SELECT /*+ REPARTITION(1) */ * FROM lake.%s WHERE %s"
                .formatted(target, source.name(), Lineitem.APPENDED));
        if (format == Format.DELTA) {
            writer.require("DELETE FROM %s WHERE %s".formatted(target, Lineitem.DELETED));
        }
    }

    void reset() {
        try (SqlSession trino = sandbox.trino()) {
            source.reset(trino);
            if (format != Format.ICEBERG) {
                copy().reset();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
