package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.TaskRunner;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.ScanTaskReader;
import dev.longshore.table.load.TaskOutput.BadFile;
import dev.longshore.table.load.TaskOutput.TaskError;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.TableWriter;
import dev.longshore.table.write.WriteSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads splits and writes their rows to data files.
 *
 * @param findsBadFiles whether to continue after a bad file, so that one pass finds them all
 */
record LoadTask(
    SourceScan scan,
    WriteSpec spec,
    WriteAttempt attempt,
    TaskMonitor monitor,
    boolean findsBadFiles)
    implements TaskRunner.Task<ScanTask, TaskOutput> {

  @Override
  public TaskOutput run(ScanTask task) throws IOException {
    String prefix = attempt.createTaskMarker(scan.fileIo().getStoreFactory());
    TableWriter writer =
        new TableWriter(
            spec,
            scan.fileIo().getHadoopConfiguration(),
            prefix,
            LocalTaskRunner.getWriterMemoryBudget());
    boolean isFinished = false;
    try {
      Copier copier = new Copier(this, writer);
      TaskError error = copier.copySplits(task.splits());
      if (error != null) {
        monitor.recordFailure();
      }
      boolean isComplete = copier.badFiles.isEmpty() && !monitor.isCancelled();
      List<DataFile> files = isComplete ? writer.finish() : List.of();
      isFinished = isComplete;
      return new TaskOutput(prefix, files, copier.reports, copier.badFiles, error);
    } catch (IOException | RuntimeException | Error e) {
      monitor.recordFailure();
      throw e;
    } finally {
      if (!isFinished) {
        writer.abort();
      }
    }
  }

  /** Passes decoded rows to the writer, with the constant columns of their file. */
  private static final class Copier {
    private final LoadTask task;
    private final TableWriter writer;
    private final List<SplitReport> reports = new ArrayList<>();
    private final List<BadFile> badFiles = new ArrayList<>();
    private final StructField[] constantFields;
    private final int decodedCount;
    private final ColumnVector[] columns;
    private final JoinedRow row = new JoinedRow();
    private @Nullable FileSplit currentSplit;

    Copier(LoadTask task, TableWriter writer) {
      this.task = task;
      this.writer = writer;
      constantFields = task.scan.getConstantSchema().fields();
      decodedCount = task.scan.decodedSchema().size();
      columns = new ColumnVector[decodedCount + constantFields.length];
    }

    @Nullable TaskError copySplits(List<FileSplit> splits) throws IOException {
      for (int start = 0; start < splits.size(); ) {
        List<FileSplit> remaining = splits.subList(start, splits.size());
        try (ScanTaskReader reader = task.scan.openReader(new ScanTask(0, remaining))) {
          try {
            copyRows(reader);
            return null;
          } catch (CloudFilesException e) {
            // A file that failed in the reader has no report; one that failed later has one.
            int index =
                reader.getSplitReports().size() - (reader.getFailedFile().isEmpty() ? 1 : 0);
            FileSplit failed = remaining.get(Math.max(0, index));
            if (!task.findsBadFiles || !Quarantine.isContentError(e)) {
              FileStore store = task.scan.fileIo().getSplitOpener().store();
              return new TaskError(e, store.getLocation(failed.file().key()).toString());
            }
            badFiles.add(
                new BadFile(failed.sequenceNumber(), e.errorClass(), Quarantine.getReason(e)));
            start += Math.max(0, index) + 1;
          }
        }
      }
      return null;
    }

    @SuppressWarnings("ReferenceEquality") // Runs for every row; each open file has its own split.
    private void copyRows(ScanTaskReader reader) throws IOException {
      for (Object item; !task.monitor.isCancelled() && (item = reader.readNext()) != null; ) {
        if (reader.getCurrentSplit() != currentSplit) {
          startSplit(reader.getCurrentSplit());
        }
        if (item instanceof ColumnarBatch batch) {
          for (int index = 0; index < decodedCount; index++) {
            columns[index] = batch.column(index);
          }
          writer.writeBatch(columns, batch.numRows());
        } else {
          writer.writeRow(row.withLeft((InternalRow) item));
        }
      }
      if (!task.monitor.isCancelled()) {
        reader.flushBadRecords();
        reports.addAll(reader.getSplitReports());
      }
    }

    private void startSplit(FileSplit split) throws IOException {
      currentSplit = split;
      task.monitor.recordSplitStart(split);
      InternalRow constants = task.scan.getConstants(split.file());
      row.withRight(constants);
      for (int index = 0; index < constantFields.length; index++) {
        ConstantColumnVector vector = new ConstantColumnVector(1, constantFields[index].dataType());
        ColumnVectorUtils.populate(vector, constants, index);
        columns[decodedCount + index] = vector;
      }
    }
  }
}
