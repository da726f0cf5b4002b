package dev.longshore.format.input;

import java.io.IOException;

/** Finds line breaks in an input buffer. Indexes are relative to its position. */
public final class LineScanner {
  /** The minimum of {@code maxRecordSize}, so that no step exceeds that limit. */
  private static final int MAX_COUNTING_STEP = 1 << 10;

  private final InputBuffer buffer;
  private final byte[] separator;
  private final ByteSearch lineEndSearch;

  LineScanner(InputBuffer buffer, TextSettings settings) {
    this.buffer = buffer;
    this.separator = settings.lineSeparator();
    int first = separator.length == 0 ? '\n' : separator[0];
    int second = separator.length == 0 ? '\r' : separator[0];
    this.lineEndSearch = new ByteSearch(first, second, second, second);
  }

  /** Creates a search for the bytes that may start a line break, and for two other bytes. */
  public ByteSearch createSearch(int first, int second) {
    return separator.length == 0
        ? new ByteSearch('\n', '\r', first, second)
        : new ByteSearch(separator[0], separator[0], first, second);
  }

  /** Whether CR and LF are ordinary characters, because {@code lineSep} is set. */
  public boolean hasCustomSeparator() {
    return separator.length > 0;
  }

  /** Returns the length of the line break at {@code index}, or 0 if there is none. */
  public int getLineBreakLength(int index) throws IOException {
    if (hasCustomSeparator()) {
      return buffer.matchesBytes(index, separator) ? separator.length : 0;
    }
    int next = buffer.peekByte(index);
    if (next == '\r') {
      return buffer.peekByte(index + 1) == '\n' ? 2 : 1;
    }
    return next == '\n' ? 1 : 0;
  }

  /** Whether a line or the file ends at {@code index}. */
  public boolean isLineEnd(int index) throws IOException {
    return getLineBreakLength(index) > 0 || buffer.peekByte(index) == InputBuffer.EOF;
  }

  /** Whether the rest of the line at the buffer's position is white space. */
  public boolean isBlankLine() throws IOException {
    return (hasCustomSeparator() || buffer.peekByte(0) <= ' ') && isLineEnd(skipWhitespace(0));
  }

  /** Returns the end of the line that contains {@code index}. */
  public int findLineEnd(int index) throws IOException {
    int end = buffer.findByte(index, lineEndSearch);
    while (!isLineEnd(end)) {
      end = buffer.findByte(end + 1, lineEndSearch);
    }
    return end;
  }

  /** Returns the first index from {@code index} that is not white space, or the end of the line. */
  public int skipWhitespace(int index) throws IOException {
    int current = index;
    while (isWhitespace(buffer.peekByte(current)) && !isLineEnd(current)) {
      current++;
    }
    return current;
  }

  /** Advances the buffer to the next line; returns false at the end of the file. */
  public boolean skipLine() throws IOException {
    buffer.skipBytes(findLineEnd(0));
    int length = getLineBreakLength(0);
    buffer.skipBytes(length);
    return length > 0;
  }

  /**
   * Advances the buffer to {@code offset} and counts the line breaks, however long the lines are.
   */
  long countLineBreaksBefore(long offset) throws IOException {
    long count = 0;
    while (buffer.getOffset() < offset && buffer.peekByte(0) != InputBuffer.EOF) {
      int breakLength = getLineBreakLength(0);
      int step = (int) Math.min(offset - buffer.getOffset(), MAX_COUNTING_STEP);
      count += breakLength > 0 ? 1 : 0;
      buffer.skipBytes(
          breakLength > 0 ? breakLength : buffer.findByteBefore(1, step, lineEndSearch));
    }
    return count;
  }

  private static boolean isWhitespace(int character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  }
}
