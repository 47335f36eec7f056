package io.lakecache.trino.engine.impl;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Blocks;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the structure of an expression into a key. Columns go in by identity and variables by depth, never by name. */
final class ExpressionKey {
    private final BlockEncodingSerde serde;
    private final Function<String, Fingerprint> columnIds;

    /** The variables in scope, innermost last. */
    private final List<String> variables = new ArrayList<>();

    ExpressionKey(BlockEncodingSerde serde, Function<String, Fingerprint> columnIds) {
        this.serde = serde;
        this.columnIds = columnIds;
    }

    Fingerprint of(Expression node) {
        Fingerprint.Builder key = Fingerprint.of("expression");
        add(key, node);
        return key.build();
    }

    private void add(Fingerprint.Builder key, Expression written) {
        Expression node = Nodes.withoutGreaterThan(written);
        key.add(node.getClass().getSimpleName()).add(node.type().getTypeId().getId());
        switch (node) {
            case Reference reference -> addReference(key, reference.name());
            // The encoding in which the engine sends constants to its workers, so nothing of the value is lost.
            case Constant constant -> key.add(Blocks.encode(serde, constant.getValueAsBlock()));
            case Lambda lambda -> addScoped(key, lambda.arguments(), lambda.body());
            default -> {
                List<? extends Expression> children = Nodes.children(node);
                key.add(Nodes.attributes(node)).add(children.size());
                if (node instanceof Logical || Nodes.isEquality(node)) {
                    key.addUnordered(children.stream().map(this::of).toList());
                } else {
                    children.forEach(child -> add(key, child));
                }
            }
        }
    }

    private void addReference(Fingerprint.Builder key, String name) {
        int depth = variables.lastIndexOf(name);
        key.add(depth);
        if (depth < 0) {
            key.add(columnIds.apply(name));
        }
    }

    private void addScoped(Fingerprint.Builder key, List<Symbol> arguments, Expression body) {
        key.add(arguments.size());
        arguments.forEach(argument -> variables.add(argument.name()));
        add(key, body);
        variables.subList(variables.size() - arguments.size(), variables.size()).clear();
    }
}
