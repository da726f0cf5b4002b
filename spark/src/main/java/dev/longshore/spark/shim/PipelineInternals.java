package dev.longshore.spark.shim;

import java.util.List;

/**
 * Detects Spark Declarative Pipelines, which pass a source no option or setting of their own. Only
 * the call stack shows that a pipeline is analyzing a flow.
 */
public final class PipelineInternals {
  private static final List<String> PACKAGES =
      List.of("org.apache.spark.sql.pipelines.", "org.apache.spark.sql.connect.pipelines.");

  private PipelineInternals() {}

  public static boolean isCalledByPipeline() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(PipelineInternals::isPipelineFrame));
  }

  /** Whether the pipeline is starting a flow, and so has already given its table its columns. */
  public static boolean isStartingFlow() {
    return StackWalker.getInstance()
        .walk(frames ->
            frames.anyMatch(
                frame -> isPipelineFrame(frame) && frame.getMethodName().equals("reanalyzeFlow")));
  }

  private static boolean isPipelineFrame(StackWalker.StackFrame frame) {
    return PACKAGES.stream().anyMatch(frame.getClassName()::startsWith);
  }
}
