package dev.longshore.spark.scan;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.batch.TaskReportWriter;
import dev.longshore.format.schema.SourceFileIo;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import org.jspecify.annotations.Nullable;

/** Reports the end of a micro-batch's task attempt to the checkpoint and to the driver. */
record TaskReporter(
    SourceFileIo fileIo,
    TaskReportWriter writer,
    ReportMode mode,
    CallbackAccumulator<TaskResult> results)
    implements Serializable {

  /** Throws if the report cannot be written, which fails the task. */
  void reportAttempt(TaskReport report, @Nullable CloudFilesException readError) {
    Failure failure = report.failure();
    results.add(
        new TaskResult(
            new TaskResult.TaskId(report.scanId(), report.taskIndex()),
            failure == null,
            readError == null ? null : toSerializable(readError),
            failure == null ? "" : failure.file(),
            mode == ReportMode.WRITE_ON_DRIVER ? report : null));
    if (mode == ReportMode.WRITE_IN_TASK) {
      writeReport(report);
    }
  }

  void writeReport(TaskReport report) {
    try {
      writer.write(fileIo.getStoreFactory().openStore(writer.directory()), report);
    } catch (InterruptedIOException | ClosedByInterruptException e) {
      // Spark recognizes this wrapper as the result of stopping the query.
      throw new UncheckedIOException(e);
    } catch (IOException e) {
      throw new CloudFilesException(
          ErrorCode.CF_CHECKPOINT_NOT_WRITABLE_BY_TASK,
          "Cannot write a task report to %s: %s. The driver and the executors need write access to checkpointLocation."
              .formatted(writer.directory(), e),
          e);
    }
  }

  /** A task whose accumulators cannot be serialized never ends, and some SDK exceptions cannot. */
  private static CloudFilesException toSerializable(CloudFilesException error) {
    try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      out.writeObject(error);
      return error;
    } catch (IOException notSerializable) {
      return error.withoutCause();
    }
  }
}
