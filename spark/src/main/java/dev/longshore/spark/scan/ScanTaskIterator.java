package dev.longshore.spark.scan;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.store.Location;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ReadErrorHandler;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.ScanTaskReader;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.format.shim.SparkCloudFilesException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.AbstractIterator;

/**
 * The rows or batches of one scan task. When the Spark task ends, it reports what was read.
 *
 * <p>Spark wraps an exception from {@code hasNext} in an error that names the synthetic path, but
 * propagates one from {@code next} unchanged. So a failure is deferred until {@code next}.
 */
final class ScanTaskIterator extends AbstractIterator<Object>
    implements Closeable, TaskFailureListener, TaskCompletionListener {
  private static final Logger LOG = LoggerFactory.getLogger(ScanTaskIterator.class);

  private final ScanTaskReaderFactory readerFactory;
  private final DecoderFactory decoders;
  private final TaskAssignment assignment;
  private @Nullable AssemblingReader rows;
  private @Nullable Object next;
  private @Nullable RuntimeException readFailure;
  private @Nullable Throwable taskFailure;
  private List<SplitReport> splitReports = List.of();
  private String failedFile = "";
  private boolean isComplete;

  ScanTaskIterator(
      ScanTaskReaderFactory readerFactory, DecoderFactory decoders, TaskAssignment assignment) {
    this.decoders = decoders;
    this.readerFactory = readerFactory;
    this.assignment = assignment;
  }

  @Override
  public boolean hasNext() {
    if (next == null && readFailure == null && !isComplete) {
      try {
        readNextItem();
      } catch (IOException e) {
        readFailure = new UncheckedIOException(e);
      } catch (RuntimeException e) {
        readFailure = e;
      }
    }
    return !isComplete;
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (readFailure != null) {
      throw readFailure instanceof CloudFilesException error
          ? SparkCloudFilesException.from(error)
          : readFailure;
    }
    Object item = requireNonNull(next);
    next = null;
    return item;
  }

  private void readNextItem() throws IOException {
    if (rows == null) {
      rows = new AssemblingReader(readerFactory, decoders, assignment.task());
    }
    next = rows.readNext();
    if (next == null) {
      rows.reader.flushBadRecords();
      isComplete = true;
      close();
    }
  }

  @Override
  public void close() {
    AssemblingReader open = rows;
    rows = null;
    if (open == null) {
      return;
    }
    splitReports = open.reader.getSplitReports();
    failedFile = open.reader.getFailedFile();
    try {
      open.reader.close();
    } catch (IOException e) {
      // Every completely read file has already been closed and checked.
      LOG.debug("Cannot close a partially read file", e);
    }
  }

  @Override
  public void onTaskFailure(TaskContext context, Throwable error) {
    taskFailure = error;
  }

  @Override
  public void onTaskCompletion(TaskContext context) {
    close();
    TaskReporter reporter = readerFactory.reporter();
    // A task is killed because of another failure or attempt, which its own error must not hide.
    if (reporter == null || context.isInterrupted()) {
      return;
    }
    // A read failure counts even if the consumer of this iterator caught it.
    Throwable error = readFailure != null ? readFailure : taskFailure;
    reporter.reportAttempt(
        new TaskReport(
            assignment.scanId(),
            assignment.task().index(),
            assignment.taskCount(),
            context.stageId(),
            isComplete,
            splitReports,
            error == null ? null : Failure.of(error, failedFile)),
        readFailure instanceof CloudFilesException readError ? readError : null);
  }

  private static final class AssemblingReader {
    private final ScanTaskReader reader;
    private final Location root;
    private final ConstantColumns columns;
    private final OutputAssembler assembler;
    private @Nullable FileSplit currentSplit;
    private @Nullable String currentEntry;

    AssemblingReader(ScanTaskReaderFactory factory, DecoderFactory decoders, ScanTask scanTask)
        throws IOException {
      SplitOpener opener = factory.fileIo().getSplitOpener();
      OutputProjection projection = factory.projection();
      root = opener.store().getRoot();
      columns =
          new ConstantColumns(
              List.of(projection.constant().fieldNames()), factory.partitions(), root);
      assembler = createAssembler(factory);
      ReadErrorHandler errorHandler =
          new ReadErrorHandler(
              factory.fileIo().getOptions(),
              factory.fileIo().getStoreFactory(),
              factory.plannedAt(),
              factory.reporter() != null);
      reader = new ScanTaskReader(scanTask, opener, decoders, errorHandler, factory.evolves());
    }

    @SuppressWarnings("ReferenceEquality") // Runs for every row; each open file has its own split.
    @Nullable Object readNext() throws IOException {
      Object item;
      while ((item = assembler.pollOutput()) == null) {
        Object decoded = reader.readNext();
        if (decoded == null) {
          return null;
        }
        if (reader.getCurrentSplit() != currentSplit
            || !Objects.equals(reader.getCurrentEntry(), currentEntry)) {
          startFile(reader.getCurrentSplit());
        }
        assembler.addDecoded(decoded);
      }
      return item;
    }

    private static OutputAssembler createAssembler(ScanTaskReaderFactory factory) {
      OutputProjection projection = factory.projection();
      if (factory.isColumnar()) {
        return new ColumnarAssembler(projection);
      }
      return EncodedRowAssembler.isApplicable(factory.decoders(), projection)
          ? new EncodedRowAssembler(projection)
          : new ProjectedRowAssembler(projection);
    }

    private void startFile(FileSplit split) {
      currentSplit = split;
      currentEntry = reader.getCurrentEntry();
      assembler.startFile(columns.getValues(split, currentEntry));
      InputFileBlockHolder.set(
          MetadataField.getInputFileName(root, split.file()), split.start(), split.getLength());
    }
  }
}
