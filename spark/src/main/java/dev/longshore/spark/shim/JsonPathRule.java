package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import scala.runtime.AbstractPartialFunction;

/**
 * Replaces each {@code :} operator with a function call before resolution. Spark rejects the
 * operator as soon as its operand resolves to a string, before any other injected rule runs. The
 * call's arguments are the operand, the path, and the source text of the whole operation.
 */
public final class JsonPathRule extends Rule<LogicalPlan> {
  public static final String FUNCTION_NAME = "longshore_json_path";

  private static final String OPERATOR =
      "org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract";
  private static final Class<?> SCALA_LIST = scala.collection.immutable.List.class;

  private static final DynamicMethod NEW_OPERATOR =
      DynamicMethod.ofConstructor(OPERATOR, Expression.class, String.class)
          .onlyIf(JsonPathRule::isSupported);
  private static final DynamicMethod CREATE_CALL =
      DynamicMethod.ofMethod(
          UnresolvedFunction$.class.getName(), "apply", String.class, SCALA_LIST, boolean.class);
  private static final DynamicMethod NEW_INVOKE =
      DynamicMethod.ofConstructor(
          Invoke.class.getName(),
          Expression.class,
          String.class,
          DataType.class,
          SCALA_LIST,
          SCALA_LIST,
          boolean.class,
          boolean.class,
          boolean.class);
  private static final DynamicMethod INJECT_HINT_RULE =
      DynamicMethod.ofMethod(
              SparkSessionExtensions.class.getName(),
              "injectHintResolutionRule",
              scala.Function1.class)
          .onlyIf(JsonPathRule::isSupported);

  private JsonPathRule() {}

  /** Whether Spark's parser has the operator. */
  public static boolean isSupported() {
    return SparkVersion.CURRENT.isAtLeast(4, 1);
  }

  public static void injectRule(SparkSessionExtensions extensions) {
    INJECT_HINT_RULE.invoke(
        extensions, ScalaCollections.toScalaFunction(spark -> new JsonPathRule()));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveExpressions(
        new AbstractPartialFunction<Expression, Expression>() {
          @Override
          public boolean isDefinedAt(Expression expression) {
            return expression.getClass().getName().equals(OPERATOR);
          }

          @Override
          @SuppressWarnings("unchecked") // A rule may return any expression type.
          public <A extends Expression, B> B applyOrElse(A node, scala.Function1<A, B> otherwise) {
            return isDefinedAt(node) ? (B) createCall(node) : otherwise.apply(node);
          }
        });
  }

  private static Expression createCall(Expression operator) {
    List<Object> arguments =
        List.of(
            operator.productElement(0),
            Literal$.MODULE$.apply(operator.productElement(1)),
            Literal$.MODULE$.apply(getSourceText(operator.origin())));
    return CREATE_CALL.invokeStatic(FUNCTION_NAME, ScalaCollections.toScalaList(arguments), false);
  }

  /** The parser's indexes count code points, and the last one is inclusive. */
  private static String getSourceText(Origin origin) {
    if (origin.sqlText().isEmpty()
        || origin.startIndex().isEmpty()
        || origin.stopIndex().isEmpty()) {
      return "";
    }
    int[] codePoints =
        origin
            .sqlText()
            .get()
            .codePoints()
            .limit((int) origin.stopIndex().get() + 1L)
            .skip((int) origin.startIndex().get())
            .toArray();
    return new String(codePoints, 0, codePoints.length);
  }

  /** Returns Spark's own operator. */
  public static Expression createOperator(Expression operand, String path) {
    return NEW_OPERATOR.invokeStatic(operand, path);
  }

  /** Calls a public method of {@code target} that maps a string to a nullable string. */
  public static Expression createInvocation(Object target, String methodName, Expression argument) {
    return NEW_INVOKE.invokeStatic(
        Literal$.MODULE$.fromObject(target, new ObjectType(target.getClass())),
        methodName,
        DataTypes.StringType,
        ScalaCollections.toScalaList(List.of(argument)),
        ScalaCollections.toScalaList(List.of()),
        true,
        true,
        true);
  }
}
