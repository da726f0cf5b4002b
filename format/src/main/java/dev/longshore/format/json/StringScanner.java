package dev.longshore.format.json;

import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;

/** The fast path for JSON strings, whose text {@code reader} converts for {@code column}. */
record StringScanner(ValueReader reader, MutableColumnVector column) implements ValueScanner {
  @Override
  public int scanValue(byte[] bytes, int start, int row) {
    if (bytes[start] != '"') {
      return FALLBACK;
    }
    int stop = JsonLexer.findStringStop(bytes, start + 1);
    if (bytes[stop] != '"') {
      return scanEscapedString(bytes, start, row);
    }
    return reader.read(bytes, start + 1, stop, column, row) ? stop + 1 : FALLBACK;
  }

  private int scanEscapedString(byte[] bytes, int start, int row) {
    int end = JsonLexer.skipString(bytes, start);
    if (end == FALLBACK) {
      return FALLBACK;
    }
    byte[] text = new byte[end - start];
    int length = JsonEscapes.unescapeString(bytes, start, text);
    return reader.read(text, 0, length, column, row) ? end : FALLBACK;
  }
}
