package dev.longshore.format.json;

import static dev.longshore.format.json.ValueScanner.FALLBACK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.input.SentinelSearch;
import dev.longshore.format.value.NumberParser;

/**
 * The syntax of RFC 8259 for {@link ValueScanner}s. Each method takes an index in the bytes of an
 * input buffer, and returns the next one or {@link ValueScanner#FALLBACK}. The buffer's sentinel is
 * valid nowhere, so an incomplete record falls back like a malformed one.
 */
final class JsonLexer {
  /** Well within Jackson's limits, so that only the general path reports those. */
  private static final int MAX_SKIPPED_DEPTH = 64;

  private static final int MAX_NAME_BYTES = 512;
  private static final SentinelSearch STRING_STOPS = SentinelSearch.of('"', '\\', ' ');
  private static final long NULL = toWord("null");
  private static final long TRUE = toWord("true");
  private static final long FALSE = toWord("false");

  private final NumberParser numberParser = new NumberParser();

  /** The parser of the number that was last skipped. */
  NumberParser getNumberParser() {
    return numberParser;
  }

  static int skipWhitespace(byte[] bytes, int from) {
    return bytes[from] > ' ' ? from : skipWhitespaceRun(bytes, from);
  }

  /**
   * Skips what follows an element or a member.
   *
   * @param from the end of that item, or {@link ValueScanner#FALLBACK}
   * @return the index of the next item or of the closing bracket
   */
  static int skipSeparator(byte[] bytes, int from, char closingBracket) {
    if (from == FALLBACK) {
      return FALLBACK;
    }
    int index = skipWhitespace(bytes, from);
    if (bytes[index] != ',') {
      return bytes[index] == closingBracket ? index : FALLBACK;
    }
    index = skipWhitespace(bytes, index + 1);
    return bytes[index] == closingBracket ? FALLBACK : index;
  }

  /** Returns the start of the value whose name ends at {@code from}, which may be a fallback. */
  static int skipColon(byte[] bytes, int from) {
    if (from == FALLBACK) {
      return FALLBACK;
    }
    int index = skipWhitespace(bytes, from);
    return bytes[index] == ':' ? skipWhitespace(bytes, index + 1) : FALLBACK;
  }

  /** Skips a null, or passes any other value to {@code scanner}. */
  static int scanNullable(ValueScanner scanner, byte[] bytes, int start, int row) {
    return bytes[start] == 'n'
        ? skipLiteral(bytes, start, NULL, 4)
        : scanner.scanValue(bytes, start, row);
  }

  /** Returns the index of the next quote, backslash or control character. */
  static int findStringStop(byte[] bytes, int from) {
    return STRING_STOPS.findFirst(bytes, from);
  }

  static int skipName(byte[] bytes, int start) {
    int end = bytes[start] == '"' ? skipString(bytes, start) : FALLBACK;
    return end - start > MAX_NAME_BYTES ? FALLBACK : end;
  }

  /** Skips the string whose opening quote is at {@code start}. */
  static int skipString(byte[] bytes, int start) {
    int index = findStringStop(bytes, start + 1);
    while (bytes[index] == '\\' && JsonEscapes.decodeEscape(bytes, index) >= 0) {
      index = findStringStop(bytes, index + JsonEscapes.getEscapeLength(bytes, index));
    }
    return bytes[index] == '"' ? index + 1 : FALLBACK;
  }

  static int skipBoolean(byte[] bytes, int start) {
    return bytes[start] == 't'
        ? skipLiteral(bytes, start, TRUE, 4)
        : skipLiteral(bytes, start, FALSE, 5);
  }

  /** Validates and skips any value. */
  int skipValue(byte[] bytes, int start) {
    return skipNestedValue(bytes, start, 0);
  }

  /** {@link #skipValue} as a {@link ValueScanner}. */
  ValueScanner createSkippingScanner() {
    return (bytes, start, row) -> skipValue(bytes, start);
  }

  private int skipNestedValue(byte[] bytes, int start, int depth) {
    byte first = bytes[start];
    if (first == '"') {
      return skipString(bytes, start);
    } else if (first <= '9') {
      return numberParser.parseJson(bytes, start);
    } else if (first == '{' || first == '[') {
      return depth < MAX_SKIPPED_DEPTH ? skipStructure(bytes, start, depth + 1) : FALLBACK;
    }
    return first == 'n' ? skipLiteral(bytes, start, NULL, 4) : skipBoolean(bytes, start);
  }

  private int skipStructure(byte[] bytes, int start, int depth) {
    char closingBracket = bytes[start] == '{' ? '}' : ']';
    int index = skipWhitespace(bytes, start + 1);
    while (index != FALLBACK && bytes[index] != closingBracket) {
      int valueStart = closingBracket == '}' ? skipColon(bytes, skipName(bytes, index)) : index;
      if (valueStart == FALLBACK) {
        return FALLBACK;
      }
      index = skipSeparator(bytes, skipNestedValue(bytes, valueStart, depth), closingBracket);
    }
    return index == FALLBACK ? FALLBACK : index + 1;
  }

  private static int skipWhitespaceRun(byte[] bytes, int from) {
    int index = from;
    while (bytes[index] == ' '
        || bytes[index] == '\n'
        || bytes[index] == '\r'
        || bytes[index] == '\t') {
      index++;
    }
    return index;
  }

  private static int skipLiteral(byte[] bytes, int start, long literal, int length) {
    long mask = (1L << (length * Byte.SIZE)) - 1;
    return (ByteSearch.readPaddedWord(bytes, start) & mask) == literal ? start + length : FALLBACK;
  }

  private static long toWord(String literal) {
    return ByteSearch.readWord(literal.getBytes(UTF_8), 0);
  }
}
