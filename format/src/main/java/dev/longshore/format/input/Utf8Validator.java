package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Finds and escapes bytes that are not valid UTF-8. */
final class Utf8Validator {
  private Utf8Validator() {}

  /** Returns the end of the valid text that starts at {@code from}. */
  static int findValidEnd(byte[] bytes, int from, int to) {
    int index = ByteSearch.findNonAscii(bytes, from, to);
    while (index < to) {
      int length = measureSequence(bytes, index, to);
      if (length == 0) {
        break;
      }
      index += length;
      if (index < to && bytes[index] >= 0) {
        index = ByteSearch.findNonAscii(bytes, index, to);
      }
    }
    return index;
  }

  /** Returns the text with each invalid byte escaped like {@code \xE9}, so that none is lost. */
  static String decodeWithEscapes(byte[] bytes, int from, int to) {
    StringBuilder text = new StringBuilder(to - from);
    for (int index = from; index < to; ) {
      int end = findValidEnd(bytes, index, to);
      text.append(new String(bytes, index, end - index, UTF_8));
      if (end < to) {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(bytes[end]));
      }
      index = end + 1;
    }
    return text.toString();
  }

  /** The length of the multi-byte sequence at {@code index}, or 0 if RFC 3629 forbids it. */
  private static int measureSequence(byte[] bytes, int index, int to) {
    int lead = bytes[index] & 0xFF;
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length > to - index) {
      return 0;
    }
    // The second byte excludes overlong forms, surrogates and code points above U+10FFFF.
    int second = bytes[index + 1] & 0xFF;
    boolean isValid =
        second >= (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
            && second <= (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)
            && (length < 3 || (bytes[index + 2] & 0xC0) == 0x80)
            && (length < 4 || (bytes[index + 3] & 0xC0) == 0x80);
    return isValid ? length : 0;
  }
}
