package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.runtime.AbstractPartialFunction;

/** An analyzer rule for the plan nodes of one class, which some Spark versions move or lack. */
public abstract class NodeRule extends Rule<LogicalPlan> {
  private static final DynamicMethod INJECT_HINT_RULE =
      DynamicMethod.ofMethod(
              SparkSessionExtensions.class.getName(),
              "injectHintResolutionRule",
              scala.Function1.class)
          .onlyIf(() -> SparkVersion.CURRENT.isAtLeast(4, 0));

  private final String simpleClassName;

  protected NodeRule(String simpleClassName) {
    this.simpleClassName = simpleClassName;
  }

  /** Returns the replacement of {@code node}, or {@code node} itself. */
  protected abstract LogicalPlan rewriteNode(LogicalPlan node);

  @Override
  public final LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node.getClass().getSimpleName().equals(simpleClassName);
          }

          @Override
          @SuppressWarnings("unchecked") // A rule may return any plan type.
          public <A extends LogicalPlan, B> B applyOrElse(A node, scala.Function1<A, B> otherwise) {
            return isDefinedAt(node) ? (B) rewriteNode(node) : otherwise.apply(node);
          }
        });
  }

  /**
   * Adds {@code rule} to the batch before resolution. No-op on Spark 3.5, which has no such hook.
   */
  public static void injectBeforeResolution(
      SparkSessionExtensions extensions,
      ScalaCollections.SerializableFunction<SparkSession, NodeRule> rule) {
    Object builder = ScalaCollections.toScalaFunction(rule);
    if (INJECT_HINT_RULE.isRequired()) {
      INJECT_HINT_RULE.invoke(extensions, builder);
    }
  }
}
