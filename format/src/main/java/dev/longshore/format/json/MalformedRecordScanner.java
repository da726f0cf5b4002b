package dev.longshore.format.json;

import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.LineScanner;
import java.io.IOException;

/** Finds the end of a malformed record, so that it includes no valid record. */
record MalformedRecordScanner(InputBuffer buffer, LineScanner lines) {
  private static final ByteSearch ELEMENT_ENDS = new ByteSearch(',', ']', '\n', '\r');

  /** The length of a number or literal in an array of records. */
  int findElementLength() throws IOException {
    return buffer.findByte(1, ELEMENT_ENDS);
  }

  /** Whether the next line starts a new record, before {@code parserOffset}. */
  boolean isFollowedByRecord(int indent, int parserOffset) throws IOException {
    int end = lines.findLineEnd(0);
    return end < parserOffset
        && buffer.peekByte(end + lines.getLineBreakLength(end) + indent) == '{';
  }

  /**
   * The length of the rest of the line; for a pretty-printed object, including its indented lines.
   */
  int findRecordLength(int indent) throws IOException {
    int end = lines.findLineEnd(0);
    int secondLine = lines.skipWhitespace(end + lines.getLineBreakLength(end));
    if (buffer.peekByte(0) != '{' || buffer.peekByte(secondLine) != '"') {
      return end;
    }
    while (lines.getLineBreakLength(end) > 0) {
      int start = end + lines.getLineBreakLength(end);
      int first = lines.skipWhitespace(start);
      int next = buffer.peekByte(first);
      if (next == InputBuffer.EOF || (first - start <= indent && (next == '{' || next == '['))) {
        break;
      } else if (first - start <= indent && next == '}') {
        return first + 1;
      }
      end = lines.findLineEnd(first);
    }
    return end;
  }
}
