package dev.longshore.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.FormatOptions.UnescapedQuotes;
import dev.longshore.core.options.Options;
import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.LineScanner;
import dev.longshore.format.input.SentinelSearch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of the record at the buffer's position, in one pass and under one syntax. It
 * tests 8 bytes at a time, and copies only fields that contain escapes. Indexes are relative to the
 * start of the record.
 */
final class CsvTokenizer {
  /** How far a record conforms to the syntax, from worst to best. */
  enum Validity {
    /** A quoted field has an unescaped quote or no closing quote. */
    INVALID_QUOTING,
    /** A quoted field is still open after {@code maxRecordSize} bytes. */
    TOO_LARGE,
    /** An unquoted field contains a quote, which is read as text. */
    STRAY_QUOTE,
    VALID
  }

  private static final int NOT_FOUND = -1;

  private final InputBuffer buffer;
  private final LineScanner lines;
  private final CsvFields fields;
  private final byte[] delimiter;

  /** {@link CsvDialect#NONE} if the delimiter has several bytes. */
  private final int delimiterByte;

  private final int quote;
  private final int escape;
  private final int escapeOfEscape;
  private final int unquotedEscape;
  private final boolean trimsRecordStart;
  private final boolean trimsAfterDelimiter;
  private final boolean trimsBeforeDelimiter;
  private final boolean allowsLineBreaks;
  private final boolean scansSimpleRecords;
  private final UnescapedQuotes unescapedQuotes;
  private final ByteSearch unquotedSearch;
  private final ByteSearch quotedSearch;
  private final int simpleQuote;
  private final SentinelSearch simpleUnquotedSearch;
  private final SentinelSearch simpleQuotedSearch;

  private Validity validity = Validity.VALID;
  private @Nullable String error;
  private boolean hasQuotedField;

  /** Where quoted fields must end, if they may not contain line breaks. */
  private int quotedLimit;

  CsvTokenizer(
      CsvSyntax syntax, Options options, InputBuffer buffer, LineScanner lines, CsvFields fields) {
    this.buffer = buffer;
    this.lines = lines;
    this.fields = fields;
    this.delimiter = syntax.delimiter().getBytes(UTF_8);
    this.delimiterByte = delimiter.length == 1 ? delimiter[0] : CsvDialect.NONE;
    this.quote = syntax.quote();
    this.escape = syntax.escape();
    this.escapeOfEscape = syntax.escapeOfEscape();
    this.unquotedEscape = syntax.escapesUnquoted() ? escape : CsvDialect.NONE;
    this.trimsRecordStart = options.find(FormatOptions.IGNORE_LEADING_WHITE_SPACE).orElse(false);
    this.trimsAfterDelimiter = syntax.trimsAfterDelimiter();
    this.trimsBeforeDelimiter = syntax.trimsBeforeDelimiter();
    this.allowsLineBreaks = options.find(FormatOptions.MULTI_LINE).orElse(true);
    this.scansSimpleRecords =
        delimiterByte > 0
            && !(trimsRecordStart || trimsAfterDelimiter || trimsBeforeDelimiter)
            && !syntax.escapesUnquoted()
            && !lines.hasCustomSeparator();
    // NUL is also the buffer's sentinel.
    this.simpleQuote = quote == 0 ? CsvDialect.NONE : quote;
    this.simpleUnquotedSearch = SentinelSearch.of(delimiterByte, quote, '\r' + 1);
    this.simpleQuotedSearch = SentinelSearch.of(quote, escape, '\r' + 1);
    this.unescapedQuotes = options.get(FormatOptions.UNESCAPED_QUOTE_HANDLING);
    int special = syntax.escapesUnquoted() ? escape : quote;
    this.unquotedSearch =
        lines.createSearch(delimiter[0], special == CsvDialect.NONE ? delimiter[0] : special);
    this.quotedSearch = new ByteSearch(quote, quote, escape, escapeOfEscape);
  }

  /** Fills the fields, and returns the length of the record without its line break. */
  int tokenizeRecord() throws IOException {
    int length = scansSimpleRecords ? scanSimpleRecord() : NOT_FOUND;
    return length == NOT_FOUND ? scanAnyRecord() : length;
  }

  /** The general path of {@link #tokenizeRecord}. */
  int scanAnyRecord() throws IOException {
    startRecord();
    quotedLimit = allowsLineBreaks ? Integer.MAX_VALUE : NOT_FOUND;
    int index = trimsRecordStart ? skipPadding(0) : 0;
    while (true) {
      index = buffer.peekByte(index) == quote ? scanQuotedField(index) : scanUnquotedField(index);
      if (!isDelimiter(index)) {
        return index;
      }
      index += delimiter.length;
      if (trimsAfterDelimiter) {
        index = skipPadding(index);
      }
    }
  }

  Validity getValidity() {
    return validity;
  }

  /** Returns why the last record is malformed, or null if the options accept its quoting. */
  @Nullable String getError() {
    return error;
  }

  boolean hasQuotedField() {
    return hasQuotedField;
  }

  private void startRecord() {
    fields.clearFields();
    validity = Validity.VALID;
    error = null;
    hasQuotedField = false;
  }

  /**
   * The fast path, for a record that is one buffered line with no escapes, stray quotes or padding
   * around quotes. Returns {@link #NOT_FOUND} for any other.
   */
  private int scanSimpleRecord() {
    startRecord();
    byte[] bytes = buffer.getBytes();
    int base = buffer.getPosition();
    for (int start = base; ; ) {
      int end;
      if ((bytes[start] & 0xFF) == simpleQuote) {
        end = simpleQuotedSearch.findFirst(bytes, start + 1);
        if (bytes[end] != simpleQuote || end - base > buffer.getMaxRecordBytes()) {
          return NOT_FOUND;
        }
        hasQuotedField = true;
        fields.addField(start + 1 - base, end - base, true);
        end++;
      } else {
        end = simpleUnquotedSearch.findFirst(bytes, start);
        fields.addField(start - base, end - base, false);
      }
      if (bytes[end] != delimiterByte) {
        return bytes[end] == '\n' || bytes[end] == '\r' ? end - base : NOT_FOUND;
      }
      start = end + 1;
    }
  }

  private int scanUnquotedField(int start) throws IOException {
    int end = buffer.findByte(start, unquotedSearch);
    if (!isFieldEnd(end)) {
      return scanUnquotedRemainder(start, end);
    }
    fields.addField(start, trimEnd(start, end), false);
    return end;
  }

  /** Continues an unquoted field at a quote, an escape or part of a delimiter or line break. */
  private int scanUnquotedRemainder(int start, int from) throws IOException {
    int segmentStart = start;
    int index = from;
    while (!isFieldEnd(index)) {
      int current = buffer.peekByte(index);
      int escapedLength = current == unquotedEscape ? measureEscaped(index + 1) : 0;
      if (escapedLength > 0) {
        fields.copySegment(segmentStart, index);
        segmentStart = index + 1;
      } else if (current == quote) {
        lowerValidity(Validity.STRAY_QUOTE);
      }
      index = buffer.findByte(index + 1 + escapedLength, unquotedSearch);
    }
    addField(start, segmentStart, trimEnd(segmentStart, index), false);
    return index;
  }

  /** Returns the length of the special sequence at {@code index}, or 0 if it is ordinary text. */
  private int measureEscaped(int index) throws IOException {
    int current = buffer.peekByte(index);
    if (current == escape || current == quote) {
      return 1;
    } else if (isDelimiter(index)) {
      return delimiter.length;
    }
    int breakLength = allowsLineBreaks ? lines.getLineBreakLength(index) : 0;
    // The last line break of a file ends its last record.
    return buffer.peekByte(index + breakLength) == InputBuffer.EOF ? 0 : breakLength;
  }

  private int scanQuotedField(int opening) throws IOException {
    hasQuotedField = true;
    if (quotedLimit < opening) {
      quotedLimit = lines.findLineEnd(opening);
    }
    int segmentStart = opening + 1;
    int index = segmentStart;
    while (true) {
      index = buffer.findByteBefore(index, quotedLimit, quotedSearch);
      if (index > buffer.getMaxRecordBytes()) {
        lowerValidity(Validity.TOO_LARGE);
        return lines.findLineEnd(0);
      }
      int current = index < quotedLimit ? buffer.peekByte(index) : InputBuffer.EOF;
      int next = buffer.peekByte(index + 1);
      if (current == InputBuffer.EOF) {
        return scanInvalidField(opening);
      } else if (current == quote && next != quote) {
        int end = next == delimiterByte ? index + 1 : skipPadding(index + 1);
        if (!isFieldEnd(end)) {
          return scanInvalidField(opening);
        }
        addField(opening + 1, segmentStart, index, true);
        return end;
      } else if (current == quote
          || (current == escape && next == quote)
          || (current == escapeOfEscape && next == escape)) {
        fields.copySegment(segmentStart, index);
        segmentStart = ++index;
      }
      index++;
    }
  }

  /** Confines a field with an unescaped quote or no closing quote to the line where it starts. */
  private int scanInvalidField(int opening) throws IOException {
    lowerValidity(Validity.INVALID_QUOTING);
    fields.discardPendingCopy();
    int nextQuote = findQuoteInLine(opening + 1);
    boolean seeksClosingQuote = unescapedQuotes == UnescapedQuotes.STOP_AT_CLOSING_QUOTE;
    while (seeksClosingQuote && buffer.peekByte(nextQuote) == quote && !isFieldEnd(nextQuote + 1)) {
      nextQuote = findQuoteInLine(nextQuote + 1);
    }
    if (buffer.peekByte(nextQuote) != quote) {
      error = "a quote is never closed";
      fields.addField(opening + 1, nextQuote, false);
      return nextQuote;
    } else if (seeksClosingQuote) {
      fields.addField(opening + 1, nextQuote, true);
      return nextQuote + 1;
    }
    int end = unescapedQuotes == UnescapedQuotes.BACK_TO_DELIMITER ? opening : nextQuote;
    while (!isFieldEnd(end)) {
      end++;
    }
    int start = unescapedQuotes == UnescapedQuotes.SKIP_VALUE ? end : opening;
    fields.addField(start, trimEnd(start, end), false);
    if (unescapedQuotes == UnescapedQuotes.RAISE_ERROR) {
      error = "a quoted value contains a quote that is not escaped";
    }
    return end;
  }

  /** Adds a field whose text before {@code segmentStart} is in the pending copy. */
  private void addField(int start, int segmentStart, int end, boolean isQuoted) {
    if (segmentStart == start) {
      fields.addField(start, end, isQuoted);
    } else {
      fields.copySegment(segmentStart, end);
      fields.addCopiedField(isQuoted);
    }
  }

  /** Returns the index of the next quote, or else of the end of the line. */
  private int findQuoteInLine(int from) throws IOException {
    int index = from;
    while (buffer.peekByte(index) != quote && !lines.isLineEnd(index)) {
      index++;
    }
    return index;
  }

  private int skipPadding(int from) throws IOException {
    int index = from;
    while (buffer.peekByte(index) <= ' ' && !isFieldEnd(index)) {
      index++;
    }
    return index;
  }

  private int trimEnd(int start, int end) throws IOException {
    int index = end;
    while (trimsBeforeDelimiter && index > start && buffer.peekByte(index - 1) <= ' ') {
      index--;
    }
    return index;
  }

  private boolean isDelimiter(int index) throws IOException {
    return delimiterByte == CsvDialect.NONE
        ? buffer.matchesBytes(index, delimiter)
        : buffer.peekByte(index) == delimiterByte;
  }

  private boolean isFieldEnd(int index) throws IOException {
    return isDelimiter(index) || lines.isLineEnd(index);
  }

  private void lowerValidity(Validity limit) {
    validity = limit.compareTo(validity) < 0 ? limit : validity;
  }
}
