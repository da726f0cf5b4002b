package dev.longshore.format.json;

import dev.longshore.format.input.ByteSearch;
import java.util.HexFormat;

/** Decodes the escape sequences of RFC 8259. */
final class JsonEscapes {
  static final ByteSearch BACKSLASH = new ByteSearch('\\', '\\', '\\', '\\');

  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED_CHARACTERS = "\"\\/\b\f\n\r\t";
  private static final int UNICODE_ESCAPE_LENGTH = 6;

  private JsonEscapes() {}

  /**
   * Returns the code point of the escape whose backslash is at {@code index}, or -1 if the escape
   * is invalid or an unpaired surrogate.
   */
  static int decodeEscape(byte[] bytes, int index) {
    if (bytes[index + 1] != 'u') {
      int position = ESCAPES.indexOf(bytes[index + 1] & 0xFF);
      return position < 0 ? -1 : ESCAPED_CHARACTERS.charAt(position);
    }
    int unit = decodeCodeUnit(bytes, index);
    if (unit < Character.MIN_SURROGATE || unit > Character.MAX_SURROGATE) {
      return unit;
    }
    int next = decodeCodeUnit(bytes, index + UNICODE_ESCAPE_LENGTH);
    return Character.isSurrogatePair((char) unit, (char) next)
        ? Character.toCodePoint((char) unit, (char) next)
        : -1;
  }

  /** Returns whether the valid JSON between two indexes escapes half of a surrogate pair alone. */
  static boolean hasUnpairedSurrogate(byte[] bytes, int from, int to) {
    int index = BACKSLASH.findFirst(bytes, from, to);
    while (index + UNICODE_ESCAPE_LENGTH < to) {
      boolean isSurrogate = Character.isSurrogate((char) decodeCodeUnit(bytes, index));
      if (isSurrogate && decodeEscape(bytes, index) < 0) {
        return true;
      }
      index =
          BACKSLASH.findFirst(bytes, index + (isSurrogate ? getEscapeLength(bytes, index) : 2), to);
    }
    return false;
  }

  /** Returns the length of a valid escape. A surrogate pair counts as one. */
  static int getEscapeLength(byte[] bytes, int index) {
    if (bytes[index + 1] != 'u') {
      return 2;
    }
    boolean isPair = Character.isHighSurrogate((char) decodeCodeUnit(bytes, index));
    return isPair ? 2 * UNICODE_ESCAPE_LENGTH : UNICODE_ESCAPE_LENGTH;
  }

  /**
   * Writes the UTF-8 text of a valid string to {@code target}, which must be as long as the string.
   *
   * @param start the index of the opening quote
   * @return the length of the text
   */
  static int unescapeString(byte[] bytes, int start, byte[] target) {
    int length = 0;
    for (int index = start + 1; ; ) {
      int stop = JsonLexer.findStringStop(bytes, index);
      System.arraycopy(bytes, index, target, length, stop - index);
      length += stop - index;
      if (bytes[stop] == '"') {
        return length;
      }
      length = writeUtf8(decodeEscape(bytes, stop), target, length);
      index = stop + getEscapeLength(bytes, stop);
    }
  }

  private static int decodeCodeUnit(byte[] bytes, int index) {
    int unit = bytes[index] == '\\' && bytes[index + 1] == 'u' ? 0 : -1;
    for (int digit = index + 2; unit >= 0 && digit < index + UNICODE_ESCAPE_LENGTH; digit++) {
      unit =
          HexFormat.isHexDigit(bytes[digit])
              ? unit * 16 + HexFormat.fromHexDigit(bytes[digit])
              : -1;
    }
    return unit;
  }

  private static int writeUtf8(int codePoint, byte[] target, int from) {
    int continuations = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    int leadBits = continuations == 0 ? 0 : 0xFF80 >> continuations;
    int index = from;
    target[index++] = (byte) (leadBits | (codePoint >> (6 * continuations)));
    for (int shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
      target[index++] = (byte) (0x80 | ((codePoint >> shift) & 0x3F));
    }
    return index;
  }
}
