package dev.longshore.format.text;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.FormatOptions.ParseMode;
import dev.longshore.core.options.Options;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.RecordCursor;
import dev.longshore.format.input.TextSettings;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;

/** Iterates over the lines of a file, or returns its whole text as one record. */
final class TextRecordCursor extends RecordCursor {
  private final boolean isWholeText;
  private final boolean allowsInvalidBytes;
  private int length;

  TextRecordCursor(Options options) {
    super(TextSettings.of(options));
    this.isWholeText = options.get(FormatOptions.WHOLE_TEXT);
    this.allowsInvalidBytes = options.find(FormatOptions.MODE).orElse(null) == ParseMode.PERMISSIVE;
  }

  /** Copies the next record to a row; returns false if there is none. */
  boolean readRecord(MutableColumnVector column, int row) throws IOException {
    if (!hasRecord()) {
      return false;
    }
    measureRecord();
    if (!allowsInvalidBytes && !buffer.isValidUtf8(length)) {
      throw buffer.createEncodingError(
          "line %d has invalid bytes, which %s=PERMISSIVE accepts"
              .formatted(getLineNumber(), FormatOptions.MODE));
    }
    column.setBytes(row, buffer.getBytes(), buffer.getPosition(), buffer.getPosition() + length);
    buffer.skipBytes(length);
    buffer.skipBytes(lines.getLineBreakLength(0));
    return true;
  }

  @Override
  protected boolean findRecord() throws IOException {
    return buffer.peekByte(0) != InputBuffer.EOF;
  }

  @Override
  protected boolean skipRecord() throws IOException {
    lines.skipLine();
    return !isWholeText;
  }

  @Override
  public String getRecordText() {
    return buffer.getText(length);
  }

  private void measureRecord() throws IOException {
    if (isWholeText) {
      do {
        length = buffer.getAvailable();
      } while (buffer.refillBuffer());
    } else {
      length = lines.findLineEnd(0);
    }
  }
}
