package dev.longshore.format.input;

import dev.longshore.core.store.FileInfo;
import dev.longshore.format.FileInput;
import dev.longshore.format.RecordPosition;
import java.io.IOException;

/** The position of a record in a text file, with the settings that define its lines. */
record TextPosition(FileInfo file, long offset, TextSettings settings) implements RecordPosition {
  @Override
  public long findLineNumber(FileInput input) throws IOException {
    InputBuffer buffer = new InputBuffer(settings);
    buffer.openFile(input);
    return 1 + new LineScanner(buffer, settings).countLineBreaksBefore(offset);
  }
}
