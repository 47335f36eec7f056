package io.lakecache.trino.engine.impl;

import io.trino.spi.connector.ColumnHandle;
import io.trino.sql.ir.Expression;
import java.util.Map;
import java.util.function.Supplier;

/** The whole filter that the engine applies directly above a scan, and the columns that its symbols stand for. */
record ScanCondition(String json, Supplier<Expression> expression, Map<String, ColumnHandle> columns) {}
