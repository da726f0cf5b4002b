package dev.longshore.format.scan;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.SplitReport.Outcome;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.Location;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Runs one decoder over a task's splits, and records the outcome of each. */
public final class ScanTaskReader implements DecodeListener, Closeable {
  private static final int MAX_BLOB_LENGTH = 2_000;

  private final Location root;
  private final FilePrefetcher prefetcher;
  private final ReadErrorHandler errorHandler;
  private final boolean evolves;
  private final boolean readsContent;
  private final Decoder decoder;
  private final List<SplitReport> splitReports = new ArrayList<>();
  private @Nullable SplitInput currentInput;
  private String failedFile = "";

  // Counts for the current split.
  private long rowCount;
  private long rescuedRowCount;

  public ScanTaskReader(
      ScanTask scanTask,
      SplitOpener opener,
      DecoderFactory decoders,
      ReadErrorHandler errorHandler,
      boolean evolves) {
    this.root = opener.store().getRoot();
    this.prefetcher = new FilePrefetcher(opener, scanTask.splits());
    this.errorHandler = errorHandler;
    this.evolves = evolves;
    this.readsContent = decoders.readsContent();
    this.decoder = decoders.createDecoder(this);
  }

  /** The decoder's next {@code InternalRow} or {@code ColumnarBatch}; null after the last file. */
  public @Nullable Object readNext() throws IOException {
    while (currentInput != null || openNextSplit()) {
      try {
        Object item =
            decoder instanceof Decoder.Columnar columns
                ? columns.nextBatch()
                : ((Decoder.RowBased) decoder).nextRow();
        if (item != null) {
          rowCount += item instanceof ColumnarBatch batch ? batch.numRows() : 1;
          return item;
        }
      } catch (IOException | RuntimeException e) {
        finishSplit(getCurrentSplit(), e);
        continue;
      }
      finishSplit(getCurrentSplit(), null);
    }
    return null;
  }

  /** Returns the split of the last item. */
  public FileSplit getCurrentSplit() {
    return requireNonNull(currentInput).getSplit();
  }

  /** Returns the archive entry of the last item, or null if its file is no archive. */
  public @Nullable String getCurrentEntry() {
    return decoder.getArchiveEntry();
  }

  public void flushBadRecords() {
    errorHandler.flush();
  }

  /** Returns a report for every split that was opened, including one that is partially read. */
  public List<SplitReport> getSplitReports() {
    List<SplitReport> reports = new ArrayList<>(splitReports);
    if (currentInput != null) {
      reports.add(createReport(getCurrentSplit(), Outcome.READ, null));
    }
    return reports;
  }

  /** Returns the path of the file whose read threw, or an empty string. */
  public String getFailedFile() {
    return failedFile;
  }

  private boolean openNextSplit() throws IOException {
    for (FileSplit planned; (planned = prefetcher.peekSplit()) != null; ) {
      try {
        currentInput =
            readsContent ? prefetcher.openNextSplit() : prefetcher.openNextSplitWithoutFetch();
        if (currentInput.file().size() > 0) {
          decoder.open(currentInput);
          return true;
        }
      } catch (IOException | RuntimeException e) {
        finishSplit(currentInput == null ? planned : currentInput.getSplit(), e);
        continue;
      }
      finishSplit(getCurrentSplit(), null);
    }
    return false;
  }

  /** A store failure or version change takes precedence over the decoder's exception. */
  private void finishSplit(FileSplit split, @Nullable Exception failure) throws IOException {
    Integer checksum = currentInput == null ? null : currentInput.getChecksum();
    Exception cause = failure;
    try {
      closeFile();
    } catch (IOException e) {
      cause = e;
    }
    Outcome outcome = Outcome.READ;
    if (cause != null) {
      Location file = root.withKey(split.file().key());
      failedFile = file.toString();
      outcome = errorHandler.handleFailure(file, cause);
      failedFile = "";
    }
    splitReports.add(createReport(split, outcome, cause == null ? checksum : null));
    rowCount = 0;
    rescuedRowCount = 0;
  }

  private SplitReport createReport(FileSplit split, Outcome outcome, @Nullable Integer checksum) {
    return new SplitReport(
        split.sequenceNumber(),
        outcome,
        split.isChanged() ? split.file() : null,
        new ReadStatistics(rowCount, rescuedRowCount, checksum));
  }

  private void closeFile() throws IOException {
    SplitInput file = currentInput;
    currentInput = null;
    if (file != null) {
      file.close();
    }
  }

  @Override
  public void onRescuedRow() {
    rescuedRowCount++;
  }

  @Override
  public void onSkippedRows(long skippedRowCount) {
    rowCount += skippedRowCount;
  }

  @Override
  public void onBadRecord(String record, String reason) throws IOException {
    errorHandler.writeBadRecord(getCurrentLocation(), record, reason);
  }

  @Override
  public RuntimeException createSchemaChangeError(ChangeType change, Scope scope, String blob) {
    String changeName = change == ChangeType.WIDENED_TYPES ? "NEW_TYPE_FOR_FIELDS" : change.name();
    String scopeSuffix = scope == Scope.FILE ? "_IN_FILE" : "_IN_RECORD_WITH_FILE_PATH";
    String truncatedBlob =
        blob.length() > MAX_BLOB_LENGTH ? blob.substring(0, MAX_BLOB_LENGTH) + "..." : blob;
    return new UnknownFieldException(
        changeName + scopeSuffix, truncatedBlob, getCurrentLocation().toString(), evolves);
  }

  private Location getCurrentLocation() {
    Location file = requireNonNull(currentInput).location();
    String entry = getCurrentEntry();
    return entry == null ? file : file.withKey(file.key() + ArchiveType.ENTRY_SEPARATOR + entry);
  }

  @Override
  public void close() throws IOException {
    try (prefetcher;
        decoder) {
      closeFile();
    }
  }
}
