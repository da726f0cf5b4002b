package dev.longshore.spark.sql;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.Spark4Only;
import dev.longshore.spark.shim.CaseClasses;
import dev.longshore.spark.shim.NodeRule;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Spark does not pass the {@code STREAM} keyword to a table function, and would plan a batch. */
@Spark4Only
final class StreamKeywordRule extends NodeRule {
  StreamKeywordRule() {
    super(UnresolvedTableValuedFunction.class.getSimpleName());
  }

  @Override
  protected LogicalPlan rewriteNode(LogicalPlan node) {
    UnresolvedTableValuedFunction call = (UnresolvedTableValuedFunction) node;
    List<String> name = ScalaCollections.toList(call.name());
    if (!call.isStreaming()
        || !name.get(name.size() - 1).equalsIgnoreCase(ReadFilesFunction.BATCH_FUNCTION_NAME)) {
      return node;
    }
    name.set(name.size() - 1, ReadFilesFunction.STREAM_FUNCTION_NAME);
    return CaseClasses.copyWithField(call, call.name(), ScalaCollections.toScalaList(name));
  }
}
