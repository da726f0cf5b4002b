package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.input.RecordCursor;
import dev.longshore.format.input.TextSettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Iterates over the records of a JSON file, and resynchronizes after a malformed one. */
final class JsonRecordCursor extends RecordCursor {
  /** An error within this many bytes of the buffer's end may be caused by an incomplete buffer. */
  private static final int TRUNCATION_MARGIN = 8;

  /** Jackson detects UTF-16 or UTF-32 if one of this many leading bytes is zero. */
  private static final int ENCODING_PROBE = 4;

  private static final String NOT_AN_OBJECT = "it is not a JSON object";

  /** After this many fallbacks in a row, the fast path is tried only at the interval below. */
  private static final int MAX_CONSECUTIVE_FALLBACKS = 8;

  private static final int FAST_PATH_RETRY_INTERVAL = 32;

  /** Consumes the tokens of records. */
  interface RecordHandler {
    /** Reads the object at {@code start} as a {@link ValueScanner} does. */
    int scanRecord(byte[] bytes, int start);

    /** Reads a record from its first token, which is current, to its last. */
    void readTokens(JsonParser parser) throws IOException;

    /** Discards the current record, which is malformed or will be parsed again. */
    void rollBackRecord();
  }

  private final class SkippingHandler implements RecordHandler {
    @Override
    public int scanRecord(byte[] bytes, int start) {
      return tokens.getLexer().skipValue(bytes, start);
    }

    @Override
    public void readTokens(JsonParser recordParser) throws IOException {
      recordParser.skipChildren().finishToken();
    }

    @Override
    public void rollBackRecord() {}
  }

  private final RecordHandler skippingHandler = new SkippingHandler();
  private final JsonFactory factory;
  private final RecordSeparatorScanner separators;
  private final MalformedRecordScanner malformedRecords = new MalformedRecordScanner(buffer, lines);
  private final JsonTokens tokens;
  private final boolean acceptsAnyValue;
  private final boolean usesFastPath;
  private long fallbackCount;

  private @Nullable JsonParser parser;
  private int parserBufferVersion;
  private int length;
  private int lastLength;
  private @Nullable String parseError;

  JsonRecordCursor(JsonSyntax syntax) {
    super(TextSettings.of(syntax.options()));
    boolean allowsComments = syntax.options().get(FormatOptions.ALLOW_COMMENTS);
    this.factory = syntax.factory();
    this.usesFastPath = syntax.usesFastPath();
    this.acceptsAnyValue = syntax.options().isSet(SchemaOptions.SINGLE_VARIANT_COLUMN);
    this.separators = new RecordSeparatorScanner(buffer, lines, allowsComments, !acceptsAnyValue);
    this.tokens = new JsonTokens(buffer, factory);
  }

  JsonTokens getTokens() {
    return tokens;
  }

  /** Passes the next record to {@code handler} unless it is malformed; false at the end. */
  boolean readNextRecord(RecordHandler handler) throws IOException {
    if (!hasRecord()) {
      return false;
    }
    readRecord(handler);
    return true;
  }

  /** Why the current record is malformed; null if it is valid. */
  @Nullable String getParseError() {
    return parseError;
  }

  @Override
  public String getRecordText() {
    return length == 0 ? "[" : buffer.getText(length);
  }

  @Override
  protected boolean findRecord() throws IOException {
    buffer.skipBytes(length);
    length = 0;
    return separators.skipSeparators();
  }

  @Override
  protected boolean skipRecord() throws IOException {
    boolean isElement = separators.isInArray();
    readRecord(skippingHandler);
    return !isElement
        && lines.findLineEnd(0) >= length
        && lines.isLineEnd(lines.skipWhitespace(length));
  }

  @Override
  protected void resetState() {
    length = 0;
    separators.resetState();
  }

  @Override
  protected boolean isNested() {
    return separators.isInArray();
  }

  private void readRecord(RecordHandler handler) throws IOException {
    boolean triesFastPath =
        usesFastPath
            && (fallbackCount < MAX_CONSECUTIVE_FALLBACKS
                || fallbackCount % FAST_PATH_RETRY_INTERVAL == 0);
    if (triesFastPath && scanRecord(handler)) {
      fallbackCount = 0;
    } else {
      fallbackCount++;
      readRecordWithParser(handler);
    }
  }

  /** Returns false, with the record rolled back, if it needs the parser. */
  private boolean scanRecord(RecordHandler handler) throws IOException {
    if (buffer.peekByte(0) != '{' || separators.isArrayTruncated()) {
      return false;
    }
    buffer.ensureAvailable(lastLength);
    int start = buffer.getPosition();
    int recordLength = handler.scanRecord(buffer.getBytes(), start) - start;
    if (recordLength < ENCODING_PROBE || !buffer.isValidUtf8(recordLength)) {
      handler.rollBackRecord();
      return false;
    }
    closeParser();
    acceptRecord(recordLength);
    return true;
  }

  private void readRecordWithParser(RecordHandler handler) throws IOException {
    int first = buffer.peekByte(0);
    if (separators.isArrayTruncated()) {
      separators.leaveArray();
      parseError = "an array of records is never closed";
    } else if ((first == '{' || acceptsAnyValue) && startsAsText()) {
      parseRecord(handler);
    } else if (separators.isInArray() && (first == '"' || first == '[') && startsAsText()) {
      parseRecord(skippingHandler);
      parseError = NOT_AN_OBJECT;
    } else if (separators.isInArray() && first != '{') {
      markMalformed(malformedRecords.findElementLength(), NOT_AN_OBJECT);
      separators.endElement();
    } else {
      skipMalformedRecord(NOT_AN_OBJECT);
    }
  }

  private void parseRecord(RecordHandler handler) throws IOException {
    buffer.ensureAvailable(lastLength);
    while (true) {
      JsonParser current = getParser();
      String error = tryParse(current, handler);
      int parserOffset = tokens.getParserOffset(current) - buffer.getPosition();
      boolean mayBeTruncated =
          parserOffset > buffer.getAvailable() - (error == null ? 1 : TRUNCATION_MARGIN);
      if (mayBeTruncated && buffer.refillBuffer()) {
        handler.rollBackRecord();
      } else if (error != null) {
        handler.rollBackRecord();
        skipMalformedRecord("it is not valid JSON (" + error + ")");
        return;
      } else {
        finishRecord(handler, parserOffset);
        return;
      }
    }
  }

  private @Nullable String tryParse(JsonParser current, RecordHandler handler) throws IOException {
    try {
      current.nextToken();
      handler.readTokens(current);
      return null;
    } catch (StreamConstraintsException e) {
      // Consecutive truncated lines nest, which does not mean that the first exceeds the limit.
      if (malformedRecords.isFollowedByRecord(
          separators.getIndent(), tokens.getParserOffset(current) - buffer.getPosition())) {
        return "it is truncated";
      }
      throw new CorruptFileException(
          ("the record at byte %d exceeds a limit: %d levels of nesting, 1000 digits in a number"
                  + " or 50000 characters in a name. Read such a file with the text format")
              .formatted(buffer.getOffset(), JsonSyntax.MAX_DEPTH),
          e);
    } catch (JsonProcessingException e) {
      String message = e.getOriginalMessage();
      int suffixIndex = message.indexOf(" (start marker");
      suffixIndex = suffixIndex < 0 ? message.indexOf(" (for ") : suffixIndex;
      return suffixIndex < 0 ? message : message.substring(0, suffixIndex);
    }
  }

  private void finishRecord(RecordHandler handler, int parserOffset) throws IOException {
    acceptRecord(parserOffset);
    if (!buffer.isValidUtf8(length)) {
      handler.rollBackRecord();
      parseError = "it is not valid UTF-8; see the option " + FormatOptions.ENCODING;
    } else if (JsonEscapes.hasUnpairedSurrogate(
        buffer.getBytes(), buffer.getPosition(), buffer.getPosition() + length)) {
      handler.rollBackRecord();
      parseError = "it escapes an unpaired surrogate, which UTF-8 cannot store";
    }
  }

  private void acceptRecord(int recordLength) {
    separators.endElement();
    length = recordLength;
    lastLength = recordLength;
    parseError = null;
  }

  private void skipMalformedRecord(String reason) throws IOException {
    markMalformed(malformedRecords.findRecordLength(separators.getIndent()), reason);
    separators.leaveArray();
  }

  private void markMalformed(int recordLength, String reason) throws IOException {
    length = recordLength;
    parseError = reason;
    closeParser();
  }

  private boolean startsAsText() throws IOException {
    for (int offset = 1; offset < ENCODING_PROBE; offset++) {
      if (buffer.peekByte(offset) == 0) {
        return false;
      }
    }
    return buffer.peekByte(0) > 0 && buffer.peekByte(0) < 0x80;
  }

  private JsonParser getParser() throws IOException {
    if (parser == null || parserBufferVersion != buffer.getRefillCount()) {
      closeParser();
      parser = factory.createParser(buffer.getBytes(), buffer.getPosition(), buffer.getAvailable());
      parserBufferVersion = buffer.getRefillCount();
      tokens.setParserStart(buffer.getPosition());
    }
    return parser;
  }

  /** Closing returns the parser's buffers and symbol table for reuse. */
  private void closeParser() throws IOException {
    if (parser != null) {
      parser.close();
      parser = null;
    }
  }
}
