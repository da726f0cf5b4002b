package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** Calls on expressions and plans that take or return a {@code Seq}, whose type varies by Scala. */
public final class ExpressionInternals {
  private static final Class<?> SCALA_LIST = scala.collection.immutable.List.class;
  private static final String PLAN = LogicalPlan.class.getName();
  private static final DynamicMethod GET_NAME_PARTS =
      DynamicMethod.ofMethod(UnresolvedAttribute.class.getName(), "nameParts");
  private static final DynamicMethod RESOLVE_CHILDREN =
      DynamicMethod.ofMethod(PLAN, "resolveChildren", SCALA_LIST, scala.Function2.class);
  private static final DynamicMethod COLLECT_LEAVES = DynamicMethod.ofMethod(PLAN, "collectLeaves");
  private static final DynamicMethod GET_METADATA_OUTPUT =
      DynamicMethod.ofMethod(PLAN, "metadataOutput");
  private static final DynamicMethod NEW_ALIAS =
      DynamicMethod.ofConstructor(
          Alias.class.getName(),
          Expression.class,
          String.class,
          ExprId.class,
          SCALA_LIST,
          Option.class,
          SCALA_LIST);
  private static final DynamicMethod NEW_UDF =
      DynamicMethod.ofConstructor(
          ScalaUDF.class.getName(),
          Object.class,
          DataType.class,
          SCALA_LIST,
          SCALA_LIST,
          Option.class,
          Option.class,
          boolean.class,
          boolean.class);
  private static final Object EMPTY_LIST = ScalaCollections.toScalaList(List.of());

  private ExpressionInternals() {}

  public static List<String> getNameParts(UnresolvedAttribute attribute) {
    return ScalaCollections.toList(
        GET_NAME_PARTS.<scala.collection.Iterable<String>>invoke(attribute));
  }

  /** Resolves a name against the output and the metadata columns of the node's children. */
  public static Optional<NamedExpression> resolveInChildren(
      SparkSession spark, LogicalPlan node, List<String> nameParts) {
    return ScalaCollections.toOptional(
        RESOLVE_CHILDREN.<Option<NamedExpression>>invoke(
            node, ScalaCollections.toScalaList(nameParts), spark.sessionState().conf().resolver()));
  }

  /** Returns the leaf that has {@code column} among its output or its metadata columns. */
  public static Optional<LogicalPlan> findLeaf(LogicalPlan plan, Attribute column) {
    return ScalaCollections.toList(
            COLLECT_LEAVES.<scala.collection.Iterable<LogicalPlan>>invoke(plan))
        .stream()
        .filter(leaf ->
            leaf.outputSet().contains(column)
                || ScalaCollections.toList(
                        GET_METADATA_OUTPUT.<scala.collection.Iterable<Attribute>>invoke(leaf))
                    .stream()
                    .anyMatch(metadata -> metadata.exprId().equals(column.exprId())))
        .findFirst();
  }

  public static Expression createAlias(Expression child, String name) {
    return NEW_ALIAS.invokeStatic(
        child, name, NamedExpression$.MODULE$.newExprId(), EMPTY_LIST, Option.empty(), EMPTY_LIST);
  }

  /** Creates a deterministic, nullable call of a function with one argument. */
  public static Expression createFunctionCall(
      String name, scala.Function1<?, ?> function, DataType type, Expression argument) {
    return NEW_UDF.invokeStatic(
        function,
        type,
        ScalaCollections.toScalaList(List.of(argument)),
        EMPTY_LIST,
        Option.empty(),
        Option.apply(name),
        true,
        true);
  }

  /** Translates a condition as Spark does for its own Parquet reader, with nested fields. */
  public static Optional<Filter> toSourceFilter(Expression condition) {
    return ScalaCollections.toOptional(
        DataSourceStrategy$.MODULE$.translateFilter(condition, true));
  }
}
