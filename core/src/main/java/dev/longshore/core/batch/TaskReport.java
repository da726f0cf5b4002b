package dev.longshore.core.batch;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one task attempt did. It is durable before the attempt counts as successful, and therefore
 * before the engine commits the batch.
 *
 * @param scanId unique to one planning of the batch into {@code taskCount} tasks
 * @param stageId orders the executions of a scan within one run of the driver
 * @param isComplete whether the attempt read all its splits to their end
 * @param splits every split that the attempt opened
 * @param failure why the attempt failed, in the source or in the sink
 */
public record TaskReport(
    String scanId,
    int taskIndex,
    int taskCount,
    long stageId,
    boolean isComplete,
    List<SplitReport> splits,
    @Nullable Failure failure)
    implements Serializable {

  /** Returns a report that shows only that the sink did not drop the batch. */
  public static TaskReport empty() {
    return new TaskReport("", 0, 1, 0, false, List.of(), null);
  }
}
