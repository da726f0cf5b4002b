package dev.longshore.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import java.io.IOException;
import java.io.StringWriter;

/** Provides the current token or value of a parser over the buffer, as UTF-8 or compact JSON. */
final class JsonTokens {

  private final InputBuffer buffer;
  private final JsonFactory factory;
  private final JsonLexer lexer = new JsonLexer();
  private int parserStart;
  private byte[] text = new byte[0];
  private int from;
  private int to;

  JsonTokens(InputBuffer buffer, JsonFactory factory) {
    this.buffer = buffer;
    this.factory = factory;
  }

  /** The fast path's counterpart of the parser. */
  JsonLexer getLexer() {
    return lexer;
  }

  /** Records the buffer index at which the parser was created. */
  void setParserStart(int position) {
    parserStart = position;
  }

  /** The buffer index that the parser has reached. */
  int getParserOffset(JsonParser parser) {
    return parserStart + (int) parser.currentLocation().getByteOffset();
  }

  /** The buffer index at which the current token starts. */
  int getTokenOffset(JsonParser parser) {
    return parserStart + (int) parser.currentTokenLocation().getByteOffset();
  }

  /** Passes the text of the current scalar or name to {@code reader}, and returns its result. */
  boolean readToken(JsonParser parser, ValueReader reader, MutableColumnVector column, int row)
      throws IOException {
    loadToken(parser);
    return reader.read(text, from, to, column, row);
  }

  /** Locates the current scalar or name as UTF-8, without copying unless it has escapes. */
  void loadToken(JsonParser parser) throws IOException {
    int length = parser.getTextLength();
    int quoteLength = parser.hasToken(JsonToken.VALUE_STRING) ? 1 : 0;
    text = buffer.getBytes();
    from = getTokenOffset(parser) + quoteLength;
    to = getParserOffset(parser) - quoteLength;
    boolean isPlain =
        to - from == length
            || (quoteLength > 0 && JsonEscapes.BACKSLASH.findFirst(text, from, to) == to);
    if (!isPlain || parser.hasToken(JsonToken.FIELD_NAME)) {
      text = parser.getText().getBytes(UTF_8);
      from = 0;
      to = text.length;
    }
  }

  byte[] getText() {
    return text;
  }

  int getTextStart() {
    return from;
  }

  int getTextEnd() {
    return to;
  }

  /** Stores the current object or array as text: verbatim if it is on one line, or else compact. */
  void copyStructure(JsonParser parser, MutableColumnVector column, int row) throws IOException {
    JsonLocation first = parser.currentTokenLocation();
    JsonLocation last = parser.skipChildren().currentLocation();
    int start = parserStart + (int) first.getByteOffset();
    if (first.getLineNr() == last.getLineNr()) {
      column.setBytes(row, buffer.getBytes(), start, parserStart + (int) last.getByteOffset());
    } else {
      column.setBytes(row, toCompactJsonFrom(start, parser).getBytes(UTF_8));
    }
  }

  /** The value from {@code start} to the parser's position, as compact JSON. */
  String toCompactJsonFrom(int start, JsonParser parser) throws IOException {
    return toCompactJson(start, getParserOffset(parser));
  }

  /** The value between two buffer indexes, as compact JSON. */
  String toCompactJson(int start, int end) throws IOException {
    try (JsonParser secondParser = factory.createParser(buffer.getBytes(), start, end - start)) {
      secondParser.nextToken();
      return readCompactJson(secondParser);
    }
  }

  /** Reads the current value as compact, standard JSON. Numbers keep their digits. */
  String readCompactJson(JsonParser parser) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return toScalarJson(parser);
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = factory.createGenerator(text)) {
      generator.copyCurrentEvent(parser);
      while (!generator.getOutputContext().inRoot()) {
        if (parser.nextToken().isNumeric()) {
          generator.writeNumber(toScalarJson(parser));
        } else {
          generator.copyCurrentEvent(parser);
        }
      }
    }
    return text.toString();
  }

  private static String toScalarJson(JsonParser parser) throws IOException {
    String text = parser.getText();
    JsonToken token = parser.currentToken();
    // NaN and Infinity are numbers only by an option, so standard JSON needs them quoted.
    boolean isNonFinite = token.isNumeric() && !Character.isDigit(text.charAt(text.length() - 1));
    return token == JsonToken.VALUE_STRING || isNonFinite ? RescuedFields.quoteString(text) : text;
  }
}
