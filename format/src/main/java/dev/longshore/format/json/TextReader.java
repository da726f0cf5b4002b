package dev.longshore.format.json;

import static dev.longshore.format.json.ValueScanner.FALLBACK;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads any value into a string column: a string's text, or else the JSON.
 *
 * @param strings the reader that stores text unchanged
 */
record TextReader(JsonTokens tokens, ValueReader strings) implements JsonFieldReader {
  private static final ByteSearch LINE_BREAKS = new ByteSearch('\n', '\r', '\r', '\r');

  @Override
  public @Nullable String read(JsonParser parser, MutableColumnVector column, int row)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart()) {
      tokens.copyStructure(parser, column, row);
    } else if (token != JsonToken.VALUE_NULL) {
      tokens.readToken(parser, strings, column, row);
    }
    return null;
  }

  @Override
  public ValueScanner createScanner(MutableColumnVector column) {
    StringScanner escapedStrings = new StringScanner(strings, column);
    return (bytes, start, row) -> {
      if (bytes[start] != '"') {
        return copyJson(bytes, start, column, row);
      }
      int stop = JsonLexer.findStringStop(bytes, start + 1);
      if (bytes[stop] != '"') {
        return escapedStrings.scanValue(bytes, start, row);
      }
      column.setBytes(row, bytes, start + 1, stop);
      return stop + 1;
    };
  }

  /** Copies a value that is on one line. The general path compacts the others. */
  private int copyJson(byte[] bytes, int start, MutableColumnVector column, int row) {
    int end = tokens.getLexer().skipValue(bytes, start);
    boolean isStructure = bytes[start] == '{' || bytes[start] == '[';
    if (end == FALLBACK || (isStructure && LINE_BREAKS.findFirst(bytes, start, end) < end)) {
      return FALLBACK;
    }
    column.setBytes(row, bytes, start, end);
    return end;
  }
}
