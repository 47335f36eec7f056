package io.lakecache.spark.warmup;

import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementParser;
import java.util.Optional;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Takes our statements, and passes every other on as it came. {@code beforeNames} runs before a text that may name a catalog. */
public record LakecacheParser(ParserInterface next, Runnable beforeNames) implements ParserInterface {
    @Override
    public LogicalPlan parsePlan(String text) throws ParseException {
        beforeNames.run();
        Optional<Statement> ours = StatementParser.parse(text, Dialect.SPARK);
        return ours.isPresent() ? plan(ours.get()) : next.parsePlan(text);
    }

    @Override
    public LogicalPlan parsePlanWithParameters(String text, ParameterContext parameters) throws ParseException {
        beforeNames.run();
        Optional<Statement> ours = StatementParser.parse(text, Dialect.SPARK);
        return ours.isPresent() ? plan(ours.get()) : next.parsePlanWithParameters(text, parameters);
    }

    private LogicalPlan plan(Statement statement) throws ParseException {
        LogicalPlan command = new LakecacheCommand(statement, Shapes.attributes(statement.shape()));
        return statement instanceof Statement.ShowPreload show && show.where() != null
                ? new Filter(next.parseExpression(show.where()), command)
                : command;
    }

    @Override
    public Expression parseExpression(String text) throws ParseException {
        return next.parseExpression(text);
    }

    @Override
    public TableIdentifier parseTableIdentifier(String text) throws ParseException {
        return next.parseTableIdentifier(text);
    }

    @Override
    public FunctionIdentifier parseFunctionIdentifier(String text) throws ParseException {
        return next.parseFunctionIdentifier(text);
    }

    @Override
    public scala.collection.immutable.Seq<String> parseMultipartIdentifier(String text) throws ParseException {
        beforeNames.run();
        return next.parseMultipartIdentifier(text);
    }

    @Override
    public LogicalPlan parseQuery(String text) throws ParseException {
        return next.parseQuery(text);
    }

    @Override
    public StructType parseRoutineParam(String text) throws ParseException {
        return next.parseRoutineParam(text);
    }

    @Override
    public StructType parseTableSchema(String text) throws ParseException {
        return next.parseTableSchema(text);
    }

    @Override
    public DataType parseDataType(String text) throws ParseException {
        return next.parseDataType(text);
    }
}
