package dev.longshore.spark.sql;

import dev.longshore.spark.shim.NodeRule;
import dev.longshore.spark.source.ForeachBatchGuard;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Lets a {@link ForeachBatchGuard} check a write before it runs. It changes no plan. */
final class DeltaWriteRule extends NodeRule {
  private final SparkSession spark;

  DeltaWriteRule(SparkSession spark, String commandName) {
    super(commandName);
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewriteNode(LogicalPlan node) {
    ForeachBatchGuard.checkWrite(spark, node);
    return node;
  }
}
