package io.lakecache.trino.warmup;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgument;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table function in the schema {@code system}. */
abstract class SystemFunction implements ConnectorTableFunction {
    private final String name;
    private final ReturnTypeSpecification returned;
    private final List<ArgumentSpecification> arguments;

    SystemFunction(String name, ReturnTypeSpecification returned, ArgumentSpecification... arguments) {
        this.name = name;
        this.returned = returned;
        this.arguments = List.of(arguments);
    }

    static @Nullable String text(Map<String, Argument> arguments, String name) {
        return ((ScalarArgument) requireNonNull(arguments.get(name))).getValue() instanceof Slice text
                ? text.toStringUtf8()
                : null;
    }

    @Override
    public String getSchema() {
        return TrinoWarmups.SCHEMA;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public List<ArgumentSpecification> getArguments() {
        return arguments;
    }

    @Override
    public ReturnTypeSpecification getReturnTypeSpecification() {
        return returned;
    }
}
