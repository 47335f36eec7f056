package io.lakecache.trino.warmup;

import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.function.table.ReturnTypeSpecification;
import java.util.List;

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
