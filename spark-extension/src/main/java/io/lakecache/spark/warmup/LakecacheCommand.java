package io.lakecache.spark.warmup;

import io.lakecache.spark.node.Scala;
import io.lakecache.sql.Statement;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** One of our statements, as a plan. */
public final class LakecacheCommand extends LogicalPlan implements RunnableCommand {
    private final Statement statement;
    private final List<Attribute> output;

    /** Public because Spark copies plan nodes by reflection. */
    public LakecacheCommand(Statement statement, List<Attribute> output) {
        this.statement = statement;
        this.output = output;
    }

    @Override
    public Seq<Row> run(SparkSession session) {
        return Scala.seq(SparkWarmups.of(session.sparkContext()).execute(statement, session).stream()
                .map(Shapes::toSpark)
                .toList());
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(output);
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Statistics stats() {
        return RunnableCommand.super.stats();
    }

    @Override
    public Seq<scala.Enumeration.Value> nodePatterns() {
        return Scala.seq(List.of(TreePattern.COMMAND()));
    }

    /** How Scala would set the value that {@link #nodePatterns} returns. */
    @Override
    public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
            Seq<scala.Enumeration.Value> patterns) {}

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seq(List.of());
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    @Override
    public String argString(int maxFields) {
        return statement.getClass().getSimpleName();
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(statement, output));
    }

    @Override
    public int productArity() {
        return 0;
    }

    @Override
    public Object productElement(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof LakecacheCommand;
    }
}
