package dev.longshore.spark.sql;

import dev.longshore.spark.shim.NodeRule;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.source.ResolvedSourceCache;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.DataSource;

/**
 * Removes secret options from a stream's plan, which Spark prints in errors and {@code explain}.
 */
final class SecretRedactionRule extends NodeRule {
  SecretRedactionRule() {
    super("StreamingRelation");
  }

  @Override
  protected LogicalPlan rewriteNode(LogicalPlan node) {
    DataSource source = SparkInternals.getDataSource(node);

    ResolvedSourceCache.redactOptions(source.options(), source.sourceInfo().schema())
        .ifPresent(redacted -> SparkInternals.setOptions(source, redacted));
    return node;
  }
}
