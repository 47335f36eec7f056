package io.lakecache.spark.read;

import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;

/** The values at one ordinal of some rows. */
record Values(IntFunction<InternalRow> rows, int ordinal) {}
