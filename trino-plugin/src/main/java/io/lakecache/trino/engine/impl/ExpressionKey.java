package io.lakecache.trino.engine.impl;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Blocks;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.sql.ir.Array;
import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.FieldReference;
import io.trino.sql.ir.In;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Let;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.Match;
import io.trino.sql.ir.Reference;
import io.trino.sql.ir.Row;
import io.trino.sql.planner.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the structure of an expression into a key. Columns go in by identity and variables by depth, never by name. */
final class ExpressionKey {
    private final Fingerprint.Builder key;
    private final BlockEncodingSerde serde;
    private final Function<String, Fingerprint> columnIds;

    /** The variables in scope, innermost last. */
    private final List<String> variables = new ArrayList<>();

    ExpressionKey(Fingerprint.Builder key, BlockEncodingSerde serde, Function<String, Fingerprint> columnIds) {
        this.key = key;
        this.serde = serde;
        this.columnIds = columnIds;
    }

    void add(Expression node) {
        key.add(node.getClass().getSimpleName()).add(node.type().getTypeId().getId());
        // No default: a new kind of node must not compile until it is known what identifies it.
        switch (node) {
            case Reference reference -> addReference(reference.name());
            case Constant constant -> addConstant(constant);
            case Lambda lambda -> addScoped(lambda.arguments(), lambda.body());
            case Let let -> {
                add(let.value());
                addScoped(List.of(let.name()), let.body());
            }
            case Call call ->
                addChildren(
                        call,
                        call.function().functionId() + " " + call.function().signature());
            case Cast cast -> addChildren(cast, cast.kind().name());
            case FieldReference field -> addChildren(field, Integer.toString(field.field()));
            case Logical logical -> addChildren(logical, logical.operator().name());
            case Array _, Bind _, Case _, Coalesce _, In _, IsNull _, Match _, Row _ -> addChildren(node, "");
        }
    }

    private void addChildren(Expression node, String attributes) {
        List<? extends Expression> children = node.children();
        key.add(attributes).add(children.size());
        children.forEach(this::add);
    }

    private void addReference(String name) {
        int depth = variables.lastIndexOf(name);
        key.add(depth);
        if (depth < 0) {
            key.add(columnIds.apply(name));
        }
    }

    /** The encoding in which the engine sends constants to its workers, so nothing of the value is lost. */
    private void addConstant(Constant constant) {
        key.add(Blocks.encode(serde, constant.getValueAsBlock()));
    }

    private void addScoped(List<Symbol> arguments, Expression body) {
        key.add(arguments.size());
        arguments.forEach(argument -> variables.add(argument.name()));
        add(body);
        variables.subList(variables.size() - arguments.size(), variables.size()).clear();
    }
}
