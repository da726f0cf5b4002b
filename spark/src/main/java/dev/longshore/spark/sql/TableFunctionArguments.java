package dev.longshore.spark.sql;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.sql.syntax.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;

/** The arguments of a table function call. Like options, values are converted to strings. */
record TableFunctionArguments(
    SparkSession spark, List<Expression> positional, List<NamedArgumentExpression> named) {
  static TableFunctionArguments of(SparkSession spark, List<Expression> provided) {
    TableFunctionArguments arguments =
        new TableFunctionArguments(spark, new ArrayList<>(), new ArrayList<>());
    for (Expression argument : provided) {
      if (argument instanceof NamedArgumentExpression option) {
        arguments.named.add(option);
      } else {
        arguments.positional.add(argument);
      }
    }
    return arguments;
  }

  /** The value of the only argument without a name, if it is a constant string. */
  Optional<String> getSinglePath() {
    return positional.size() == 1 ? evaluateAsString(positional.get(0)) : Optional.empty();
  }

  /** Returns empty if the value is null or depends on a table. */
  Optional<String> evaluateAsString(Expression value) {
    return evaluateAs(value, DataTypes.StringType).map(Object::toString);
  }

  /** Returns empty unless the value is a constant map without nulls. */
  @SuppressWarnings("unchecked") // The value has been cast to a map of strings.
  Optional<Map<String, String>> evaluateAsMap(Expression value) {
    return Optional.of(value)
        .filter(map -> map.dataType() instanceof MapType && !(map instanceof Literal))
        .flatMap(map ->
            evaluateAs(map, DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType)))
        .map(map -> ScalaCollections.toMap((scala.collection.Map<String, String>) map))
        .filter(map -> !map.containsValue(null));
  }

  /** The table that the only argument names, as in {@code TABLE(name)}. */
  Optional<TableName> getSingleTable() {
    return positional.size() == 1
            && positional.get(0) instanceof FunctionTableSubqueryArgumentExpression table
            && table.plan() instanceof SubqueryAlias reference
        ? Optional.of(new TableName(CatalogInternals.getNameParts(reference)))
        : Optional.empty();
  }

  private Optional<Object> evaluateAs(Expression value, DataType type) {
    if (value.references().iterator().hasNext()
        || value.containsPattern(TreePattern.PLAN_EXPRESSION())
        || value.containsPattern(TreePattern.OUTER_REFERENCE())) {
      return Optional.empty();
    }
    String zone = spark.conf().get("spark.sql.session.timeZone");
    Cast cast = new Cast(value, type, scala.Option.apply(zone), EvalMode.LEGACY());
    // Many functions can be evaluated only after the optimizer has replaced them.
    Object result =
        value instanceof Literal
            ? cast.eval(InternalRow.empty())
            : SparkInternals.evaluateInQuery(spark, cast);
    return Optional.ofNullable(result);
  }
}
