package dev.longshore.format.json;

import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.LineScanner;
import java.io.IOException;
import java.util.Arrays;

/**
 * Skips the text between records: white space, comments, and the brackets and commas of a top-level
 * array. It overwrites that text with spaces, so that one Jackson parser can continue across
 * records and a new one can start at any record.
 */
final class RecordSeparatorScanner {
  private static final byte[] LINE_COMMENT = {'/', '/'};
  private static final byte[] COMMENT_START = {'/', '*'};
  private static final byte[] COMMENT_END = {'*', '/'};

  private enum ArrayState {
    OUTSIDE_ARRAY,
    BEFORE_ELEMENT,
    AFTER_ELEMENT
  }

  private final InputBuffer buffer;
  private final LineScanner lines;
  private final boolean allowsComments;
  private final boolean unwrapsArrays;

  private ArrayState arrayState = ArrayState.OUTSIDE_ARRAY;
  private int indent;

  RecordSeparatorScanner(
      InputBuffer buffer, LineScanner lines, boolean allowsComments, boolean unwrapsArrays) {
    this.buffer = buffer;
    this.lines = lines;
    this.allowsComments = allowsComments;
    this.unwrapsArrays = unwrapsArrays;
  }

  /** Advances to the next record or to an array's truncation; false at the end of the file. */
  boolean skipSeparators() throws IOException {
    byte[] bytes = buffer.getBytes();
    int position = buffer.getPosition();
    if (bytes[position] == '\n' && bytes[position + 1] == '{' && !lines.hasCustomSeparator()) {
      indent = 0;
      bytes[position] = ' ';
      buffer.skipBytes(1);
      return true;
    }
    return skipAnySeparators();
  }

  private boolean skipAnySeparators() throws IOException {
    for (int next = buffer.peekByte(0); next != InputBuffer.EOF; next = buffer.peekByte(0)) {
      int breakLength = next == '{' ? 0 : lines.getLineBreakLength(0);
      int length = breakLength > 0 ? breakLength : findSeparatorLength(next);
      if (length == 0) {
        return true;
      }
      indent = breakLength > 0 ? 0 : indent + length;
      Arrays.fill(
          buffer.getBytes(), buffer.getPosition(), buffer.getPosition() + length, (byte) ' ');
      buffer.skipBytes(length);
    }
    return isInArray();
  }

  /** The offset of the record from the start of its line. */
  int getIndent() {
    return indent;
  }

  boolean isInArray() {
    return arrayState != ArrayState.OUTSIDE_ARRAY;
  }

  /** Whether an array is open but neither continues nor ends here. */
  boolean isArrayTruncated() throws IOException {
    return arrayState == ArrayState.AFTER_ELEMENT
        || (isInArray() && buffer.peekByte(0) == InputBuffer.EOF);
  }

  void endElement() {
    arrayState = isInArray() ? ArrayState.AFTER_ELEMENT : arrayState;
  }

  /** Closes any open array. Its remaining elements are still read as records. */
  void leaveArray() {
    arrayState = ArrayState.OUTSIDE_ARRAY;
  }

  void resetState() {
    leaveArray();
    indent = 0;
  }

  private int findSeparatorLength(int next) throws IOException {
    switch (next) {
      case ' ', '\t', '\r', '\n' -> {}
      case ',' -> arrayState = isInArray() ? ArrayState.BEFORE_ELEMENT : arrayState;
      case ']' -> leaveArray();
      case '[' -> {
        if (!unwrapsArrays || isInArray() || !startsArrayOfObjects()) {
          return 0;
        }
        arrayState = ArrayState.BEFORE_ELEMENT;
      }
      case '{' -> {
        return 0;
      }
      default -> {
        // Concatenated files keep their byte-order marks.
        return next == '/' ? findCommentLength(0) : buffer.getByteOrderMarkLength();
      }
    }
    return 1;
  }

  private boolean startsArrayOfObjects() throws IOException {
    int at = 0;
    int length = 1;
    while (length > 0) {
      at = lines.skipWhitespace(at + length);
      length = Math.max(lines.getLineBreakLength(at), findCommentLength(at));
    }
    return buffer.peekByte(at) == '{' || buffer.peekByte(at) == ']';
  }

  private int findCommentLength(int start) throws IOException {
    if (!allowsComments) {
      return 0;
    } else if (buffer.matchesBytes(start, LINE_COMMENT)) {
      return lines.findLineEnd(start) - start;
    } else if (buffer.matchesBytes(start, COMMENT_START)) {
      for (int at = start + COMMENT_START.length; buffer.peekByte(at) != InputBuffer.EOF; at++) {
        if (buffer.matchesBytes(at, COMMENT_END)) {
          return at + COMMENT_END.length - start;
        }
      }
    }
    return 0;
  }
}
