package io.lakecache.spark.read;

import io.lakecache.spark.node.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntBiFunction;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.codegen.ByteCodeStats;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratedClass;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Puts Spark's own code for a filter into a loop over a batch's vectors, as whole-stage code generation does. Evaluating
 * it row by row takes up to three times as long as the stock scan.
 */
final class BatchFilterGenerator {
    @SuppressWarnings("InlineFormatString")
    private static final String TEMPLATE = """
            public Object generate(Object[] references) {
              return new BatchFilter(references);
            }

            final class BatchFilter implements java.util.function.ToIntBiFunction {
              private final Object[] references;
              %s

              public BatchFilter(Object[] references) {
                this.references = references;
                int partitionIndex = 0;
                %s
              }

              public int applyAsInt(Object input, Object output) {
                org.apache.spark.sql.vectorized.ColumnarBatch batch = (org.apache.spark.sql.vectorized.ColumnarBatch) input;
                int[] positions = (int[]) output;
                int size = batch.numRows();
                int count = 0;
                %s
                for (int position = 0; position < size; position++) {
                  try {
                    %s
                  } catch (Exception failure) {
                    // The row stays a candidate.
                  }
                  positions[count++] = position;
                }
                return count;
              }

              %s
            }
            """;

    private final CodegenContext context = new CodegenContext();
    private final List<@Nullable ExprCode> loaded = new ArrayList<>();
    private final StringBuilder vectors = new StringBuilder();
    private final StringBuilder checks = new StringBuilder();

    private BatchFilterGenerator() {}

    /** Empty if the loop is too large for Spark's compiler or for the JVM's. */
    // Spark's compiler knows no generics.
    @SuppressWarnings("unchecked")
    static Optional<ToIntBiFunction<ColumnarBatch, int[]>> generate(List<Expression> conjuncts) {
        BatchFilterGenerator generator = new BatchFilterGenerator();
        try {
            // The other conjuncts handle nulls themselves, and rule out far more rows.
            conjuncts.stream()
                    .sorted(Comparator.comparing(conjunct -> conjunct instanceof IsNotNull))
                    .forEach(generator::check);
            CodegenContext context = generator.context;
            String source = TEMPLATE.formatted(
                    context.declareMutableStates(),
                    context.initMutableStates() + "\n" + context.initPartition(),
                    generator.vectors,
                    generator.checks,
                    context.declareAddedFunctions());
            Tuple2<GeneratedClass, ByteCodeStats> compiled =
                    CodeGenerator.compile(new CodeAndComment(source, context.getPlaceHolderToComments()));
            if (compiled._2().maxMethodCodeSize() > CodeGenerator.DEFAULT_JVM_HUGE_METHOD_LIMIT()) {
                return Optional.empty();
            }
            return Optional.of((ToIntBiFunction<ColumnarBatch, int[]>)
                    compiled._1().generate(Scala.list(context.references()).toArray()));
        } catch (Exception e) {
            return Optional.empty();
        }
    }

    /** A column is loaded just before the first conjunct that needs it. */
    private void check(Expression conjunct) {
        loadColumns(conjunct);
        context.INPUT_ROW_$eq(null);
        context.currentVars_$eq(Scala.seq(loaded));
        ExprCode result = conjunct.genCode(context);
        checks.append("%s%nif (%s || !%s) continue;%n".formatted(result.code(), result.isNull(), result.value()));
    }

    private void loadColumns(Expression node) {
        Scala.list(node.children()).forEach(this::loadColumns);
        if (node instanceof BoundReference column) {
            loaded.addAll(Collections.nCopies(Math.max(0, column.ordinal() + 1 - loaded.size()), null));
            if (loaded.get(column.ordinal()) == null) {
                loaded.set(column.ordinal(), load(column));
            }
        }
    }

    private ExprCode load(BoundReference column) {
        DataType type = column.dataType();
        String vector = context.freshName("vector");
        String isNull = context.freshName("isNull");
        String value = context.freshName("value");
        vectors.append("%s %s = batch.column(%s);%n".formatted(ColumnVector.class.getName(), vector, column.ordinal()));
        checks.append("boolean %s = %s.isNullAt(position);%n".formatted(isNull, vector));
        checks.append("%s %s = %s ? %s : (%s);%n"
                .formatted(
                        CodeGenerator.javaType(type),
                        value,
                        isNull,
                        CodeGenerator.defaultValue(type, false),
                        CodeGenerator.getValueFromVector(vector, type, "position")));
        return ExprCode.apply(JavaCode.isNullVariable(isNull), JavaCode.variable(value, type));
    }
}
