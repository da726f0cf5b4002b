package dev.longshore.spark.scan;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.batch.TaskReportWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The driver's side of one micro-batch's task reports. Thread-safe. */
public final class TaskResultCollector {
  private static final Executor REPORT_WRITERS = Futures.createThreadPool("task-reports", 4);

  private final TaskReporter reporter;
  private final Map<TaskResult.TaskId, ReadFailure> readFailures = new LinkedHashMap<>();
  private final List<CompletableFuture<?>> pendingWrites = new ArrayList<>();

  /** A read error, and the path of the file that caused it. */
  public record ReadFailure(CloudFilesException error, String file) {}

  public TaskResultCollector(ScanContext context, TaskReportWriter writer, ReportMode mode) {
    reporter =
        new TaskReporter(
            context.fileIo(),
            writer,
            mode,
            CallbackAccumulator.of(context.spark(), this::addResult));
  }

  TaskReporter getReporter() {
    return reporter;
  }

  /** Runs on Spark's scheduler thread, so it does no I/O. */
  private synchronized void addResult(TaskResult result) {
    if (result.error() != null) {
      readFailures.putIfAbsent(result.taskId(), new ReadFailure(result.error(), result.file()));
    } else if (result.isSuccessful()) {
      readFailures.remove(result.taskId());
    }
    TaskReport report = result.unwrittenReport();
    if (report != null) {
      pendingWrites.add(CompletableFuture.runAsync(() -> writeReport(report), REPORT_WRITERS));
    }
  }

  /** Writes a report of the driver's own. Durable on return. */
  public void writeReport(TaskReport report) {
    reporter.writeReport(report);
  }

  /** Records that filters pruned every file, so that the batch does not count as dropped. */
  void reportEmptyScan(String scanId) {
    if (reporter.mode() != ReportMode.DISCARD) {
      writeReport(new TaskReport(scanId, 0, 1, 0, true, List.of(), null));
    }
  }

  /** Returns the first read error that no later attempt of its task resolved. */
  public synchronized Optional<ReadFailure> findReadFailure() {
    return readFailures.values().stream().findFirst();
  }

  /** Waits until the reports that tasks sent to the driver are durable. */
  public void awaitReports() throws IOException {
    CompletableFuture<?>[] writes;
    synchronized (this) {
      writes = pendingWrites.toArray(CompletableFuture<?>[]::new);
      pendingWrites.clear();
    }
    Futures.awaitResult(CompletableFuture.allOf(writes));
  }
}
