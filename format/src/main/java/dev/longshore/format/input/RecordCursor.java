package dev.longshore.format.input;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.RecordPosition;
import dev.longshore.format.RecordSource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the records of a file, or over those that start in one split of it.
 *
 * <p>A line break does not always end a record, so a split cannot know where its first record
 * starts. It estimates the offset by parsing from 1 MB before its start, which almost always
 * resynchronizes with the actual records. The previous split knows the offset, and repeats the
 * estimate at its own end. If the two differ the read fails, so splitting never changes the rows.
 */
public abstract class RecordCursor implements RecordSource {
  private static final int RESYNC_BYTES = 1 << 20;

  /** How much of a file must consist of one-line records for it to be split. */
  private static final int PROBE_BYTES = 64 << 10;

  protected final InputBuffer buffer;
  protected final LineScanner lines;

  private final TextSettings settings;
  private @Nullable FileInput file;
  private long firstRecordOffset;
  private long end;
  private boolean isDone;

  protected RecordCursor(TextSettings settings) {
    this.settings = settings;
    this.buffer = new InputBuffer(settings);
    this.lines = new LineScanner(buffer, settings);
  }

  /** Skips whatever separates records; returns false if no record follows. */
  protected abstract boolean findRecord() throws IOException;

  /** Skips the current record, and returns whether a split could have started at it. */
  protected abstract boolean skipRecord() throws IOException;

  /** Clears all parser state. */
  protected void resetState() {}

  /** Whether earlier text affects the parsing of what follows, as an open bracket does. */
  protected boolean isNested() {
    return false;
  }

  /** Reads what comes before the first record, such as a header. */
  protected void readPreamble() throws IOException {}

  public final void openFile(FileInput input) throws IOException {
    file = input;
    end = Long.MAX_VALUE;
    isDone = false;
    resetState();
    buffer.openFile(input);
    readPreamble();
    firstRecordOffset = buffer.getOffset();
    if (input.start() > 0) {
      seekFirstRecord(input.start());
    }
    end = input.end() < input.file().size() ? input.end() : Long.MAX_VALUE;
  }

  /** Whether a file is uncompressed UTF-8 whose first records are one line each. */
  public final boolean canSplit(FileStore store, FileInfo info) throws IOException {
    if (!settings.isSplittable()) {
      return false;
    }
    try (StoredFileInput head = new StoredFileInput(store, info)) {
      openFile(head);
      if (buffer.isTranscoded()) {
        return false;
      }
      while (buffer.getOffset() < firstRecordOffset + PROBE_BYTES && findRecord()) {
        if (!skipRecord()) {
          return false;
        }
      }
      return true;
    } catch (CorruptFileException e) {
      return false;
    }
  }

  @Override
  public final FileInput getFile() {
    return requireNonNull(file);
  }

  /** Returns the offset of the current record in the file's UTF-8 content. */
  @Override
  public final long getOffset() {
    return buffer.getOffset();
  }

  /**
   * Returns the line number of the current record. It rereads the file, so it is for errors only.
   */
  public final long getLineNumber() throws IOException {
    return getPosition().findLineNumber(getFile());
  }

  @Override
  public final RecordPosition getPosition() {
    return new TextPosition(getFile().file(), getOffset(), settings);
  }

  /** Advances to the next record of this split; returns false if there is none. */
  protected final boolean hasRecord() throws IOException {
    if (isDone) {
      return false;
    }
    boolean isFound = findRecord();
    if (isFound && buffer.getOffset() < end) {
      return true;
    }
    isDone = true;
    if (end != Long.MAX_VALUE) {
      verifyNextSplitStart();
    }
    return false;
  }

  /** Returns to an offset in the preamble of the file. */
  protected final void rewindTo(long offset) throws IOException {
    isDone = false;
    resetState();
    buffer.rewindTo(getFile(), offset);
  }

  private void seekFirstRecord(long offset) throws IOException {
    long from = Math.max(firstRecordOffset, offset - RESYNC_BYTES);
    resetState();
    buffer.openFileAt(getFile(), from);
    if (from > firstRecordOffset) {
      lines.skipLine();
    }
    while (findRecord() && buffer.getOffset() < offset) {
      skipRecord();
    }
  }

  private void verifyNextSplitStart() throws IOException {
    long actualOffset = buffer.getOffset();
    boolean wasNested = isNested();
    seekFirstRecord(end);
    if (buffer.getOffset() != actualOffset || isNested() != wasNested) {
      throw new CloudFilesException(
          ErrorCode.CF_CANNOT_SPLIT_FILE,
          ("Cannot split %s, because the record boundary near byte %d is ambiguous."
                  + " Set the option %s to true, so that each file is read by one task.")
              .formatted(getFile().location(), end, FormatOptions.MULTI_LINE));
    }
  }
}
