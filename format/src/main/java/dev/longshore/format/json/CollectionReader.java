package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.format.rescue.CollectionRescue;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads an array or a map.
 *
 * @param keys the reader of a map's keys; null for an array
 */
record CollectionReader(@Nullable ValueReader keys, JsonFieldReader elements, JsonTokens tokens)
    implements JsonFieldReader {

  static CollectionReader ofArray(JsonFieldReader elements, JsonTokens tokens) {
    return new CollectionReader(null, elements, tokens);
  }

  static CollectionReader ofMap(ValueReader keys, JsonFieldReader values, JsonTokens tokens) {
    return new CollectionReader(keys, values, tokens);
  }

  @Override
  public @Nullable String read(JsonParser parser, MutableColumnVector column, int row)
      throws IOException {
    if (!parser.hasToken(keys == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
      return parser.hasToken(JsonToken.VALUE_NULL) ? null : tokens.readCompactJson(parser);
    }
    int start = tokens.getTokenOffset(parser);
    int first = column.getElementCount();
    MutableColumnVector values = column.getChild(keys == null ? 0 : 1);
    CollectionRescue rescue = null;
    boolean areKeysValid = true;
    while (!parser.nextToken().isStructEnd()) {
      int element = column.addElement();
      if (keys != null) {
        areKeysValid &= tokens.readToken(parser, keys, column.getChild(0), element);
        parser.nextToken();
      }
      String rescuedJson = elements.read(parser, values, element);
      if (rescuedJson != null) {
        rescue = rescue == null ? new CollectionRescue() : rescue;
        if (keys == null) {
          rescue.addElement(element - first, rescuedJson, values.isNullAt(element));
        } else {
          rescue.addEntry(parser.currentName(), rescuedJson, values.isNullAt(element));
        }
      }
    }
    if (!areKeysValid || (rescue != null && rescue.isWholeValueRescued())) {
      return tokens.toCompactJsonFrom(start, parser);
    }
    column.setElementsFrom(row, first);
    return rescue == null ? null : rescue.toJson(column.getElementCount() - first);
  }

  @Override
  public ValueScanner createScanner(MutableColumnVector column) {
    return keys == null
        ? new Scanner(column, '[', ']', null, elements.createScanner(column.getChild(0)))
        : new Scanner(
            column,
            '{',
            '}',
            new StringScanner(keys, column.getChild(0)),
            elements.createScanner(column.getChild(1)));
  }

  private record Scanner(
      MutableColumnVector column,
      char openingBracket,
      char closingBracket,
      @Nullable StringScanner keys,
      ValueScanner elements)
      implements ValueScanner {
    @Override
    public int scanValue(byte[] bytes, int start, int row) {
      int first = column.getElementCount();
      int index =
          bytes[start] == openingBracket ? JsonLexer.skipWhitespace(bytes, start + 1) : FALLBACK;
      while (index != FALLBACK && bytes[index] != closingBracket) {
        int element = column.addElement();
        if (keys != null) {
          boolean isName = JsonLexer.skipName(bytes, index) != FALLBACK;
          index =
              JsonLexer.skipColon(bytes, isName ? keys.scanValue(bytes, index, element) : FALLBACK);
        }
        if (index != FALLBACK) {
          index = JsonLexer.scanNullable(elements, bytes, index, element);
        }
        index = JsonLexer.skipSeparator(bytes, index, closingBracket);
      }
      column.setElementsFrom(row, first);
      return index == FALLBACK ? FALLBACK : index + 1;
    }
  }
}
