package dev.longshore.table.load;

import dev.longshore.format.scan.FileSplit;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Cancels the tasks of one attempt, and counts their files. A task in another process ignores it.
 */
final class TaskMonitor implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable BooleanSupplier isStopped;
  private final transient @Nullable LongConsumer progress;
  private final AtomicLong fileCount = new AtomicLong();
  private volatile boolean hasFailure;

  /** {@code progress} receives the number of files that the tasks have started. */
  TaskMonitor(BooleanSupplier isStopped, LongConsumer progress) {
    this.isStopped = isStopped;
    this.progress = progress;
  }

  boolean isCancelled() {
    return hasFailure || (isStopped != null && isStopped.getAsBoolean());
  }

  void recordFailure() {
    hasFailure = true;
  }

  void recordSplitStart(FileSplit split) {
    if (progress != null && split.start() == 0) {
      progress.accept(fileCount.incrementAndGet());
    }
  }
}
