package io.lakecache.spark.results;

import io.lakecache.spark.node.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Stands for a query whose result is cached. */
public final class ResultHit extends LogicalPlan implements FileRelation {
    final Verdict.Hit verdict;

    /** Public because Spark copies plan nodes by reflection. */
    public ResultHit(Verdict.Hit verdict) {
        this.verdict = verdict;
    }

    @Override
    public Seq<Attribute> output() {
        return verdict.query().output();
    }

    /** For {@code Dataset.inputFiles}, which knows the files of no other kind of table. */
    @Override
    public String[] inputFiles() {
        return ResultKey.nodes(SparkSession.active()
                        .sessionState()
                        .optimizer()
                        .execute(verdict.query().clone()))
                .flatMap(node -> node instanceof LogicalRelation table && table.relation() instanceof FileRelation files
                        ? Stream.of(files.inputFiles())
                        : Stream.empty())
                .toArray(String[]::new);
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public String argString(int maxFields) {
        return verdict.text();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seq(List.of());
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(verdict));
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
        return other instanceof ResultHit;
    }
}
