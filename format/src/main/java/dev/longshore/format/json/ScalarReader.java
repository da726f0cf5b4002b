package dev.longshore.format.json;

import static dev.longshore.format.json.ValueScanner.FALLBACK;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.NumberReader;
import dev.longshore.format.value.ValueReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one scalar type, with a reader for each kind of token.
 *
 * @param plainNumbers the part of {@code numbers} for standard JSON, if the type is numeric
 * @param onNumberMismatch runs when the text in {@code tokens} is a number that does not fit
 */
record ScalarReader(
    JsonTokens tokens,
    ValueReader numbers,
    @Nullable NumberReader plainNumbers,
    ValueReader booleans,
    ValueReader strings,
    Runnable onNumberMismatch)
    implements JsonFieldReader {
  /** The reader for a kind of token that cannot represent the type. */
  static final ValueReader REJECT_ALL = (text, from, to, column, row) -> false;

  @Override
  public @Nullable String read(JsonParser parser, MutableColumnVector column, int row)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    } else if (token.isScalarValue()) {
      ValueReader reader = token.isNumeric() ? numbers : token.isBoolean() ? booleans : strings;
      if (tokens.readToken(parser, reader, column, row)) {
        return null;
      } else if (token.isNumeric()) {
        onNumberMismatch.run();
      }
    }
    return tokens.readCompactJson(parser);
  }

  @Override
  public ValueScanner createScanner(MutableColumnVector column) {
    StringScanner stringScanner = new StringScanner(strings, column);
    NumberReader numberReader = plainNumbers;
    if (numberReader != null) {
      return (bytes, start, row) ->
          bytes[start] == '"'
              ? stringScanner.scanValue(bytes, start, row)
              : numberReader.readJson(bytes, start, column, row);
    }
    return (bytes, start, row) -> {
      if (bytes[start] == '"') {
        return stringScanner.scanValue(bytes, start, row);
      }
      boolean isNumber = bytes[start] <= '9';
      int end =
          isNumber
              ? tokens.getLexer().skipValue(bytes, start)
              : JsonLexer.skipBoolean(bytes, start);
      return end != FALLBACK && (isNumber ? numbers : booleans).read(bytes, start, end, column, row)
          ? end
          : FALLBACK;
    };
  }
}
