package dev.longshore.format.csv;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.csv.CsvTokenizer.Validity;
import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.LineScanner;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tokenizes a record under the file's syntax and, if that fails and the options leave the syntax
 * open, under another. The choice depends only on the record and the expected field count, so it is
 * the same in every split of a file.
 */
final class CsvRecordParser {
  /** Two lines can have the expected field count by chance; three are taken as evidence. */
  private static final int MIN_UNQUOTED_LINES = 3;

  private final CsvSyntax syntax;
  private final InputBuffer buffer;
  private final LineScanner lines;
  private final CsvFields fields;
  private final CsvTokenizer primary;

  /** For backslashes within quotes, or for the opposite of {@code escapesUnquoted}. */
  private final @Nullable CsvTokenizer alternative;

  /** Reads quotes as text. Files delimited by tabs or bars are often written with no quoting. */
  private final @Nullable CsvTokenizer unquoted;

  private final ByteSearch escapeSearch;

  private int expectedCount;
  private boolean isRegular;
  private @Nullable String error;

  CsvRecordParser(
      CsvDialect dialect,
      CsvSyntax syntax,
      InputBuffer buffer,
      LineScanner lines,
      CsvFields fields) {
    Options options = dialect.options();
    this.syntax = syntax;
    this.buffer = buffer;
    this.lines = lines;
    this.fields = fields;
    this.primary = new CsvTokenizer(syntax, options, buffer, lines, fields);
    CsvSyntax other = dialect.getAlternativeSyntax(syntax);
    this.alternative =
        other == null ? null : new CsvTokenizer(other, options, buffer, lines, fields);
    int escape = other == null ? syntax.escape() : other.escape();
    this.escapeSearch = new ByteSearch(escape, escape, escape, escape);
    boolean mayLackQuoting =
        (syntax.delimiter().equals("\t") || syntax.delimiter().equals("|"))
            && !options.isSet(FormatOptions.QUOTE);
    CsvSyntax noQuoting =
        syntax.withQuoting(CsvDialect.NONE, syntax.escape(), syntax.escapeOfEscape());
    this.unquoted =
        mayLackQuoting ? new CsvTokenizer(noQuoting, options, buffer, lines, fields) : null;
  }

  /**
   * Fills the fields, and returns the length of the record without its line break.
   *
   * @param expectedFieldCount the width of the file, or {@link CsvDialect#UNKNOWN_WIDTH}
   */
  int parseRecord(int expectedFieldCount) throws IOException {
    expectedCount = expectedFieldCount;
    CsvTokenizer selected = primary;
    int length = primary.tokenizeRecord();
    if (alternative != null && needsAlternative(length)) {
      int primaryScore = scoreRecord(primary);
      length = alternative.tokenizeRecord();
      if (scoreRecord(alternative) > primaryScore) {
        selected = alternative;
      } else {
        length = primary.tokenizeRecord();
      }
    }
    error = selected.getError();
    if (selected.getValidity() == Validity.TOO_LARGE) {
      throw buffer.createRecordTooLargeError();
    }
    isRegular = selected == primary && hasExpectedCount();
    return unquoted != null && selected.hasQuotedField()
        ? checkQuoting(unquoted, length, selected.getValidity())
        : length;
  }

  /** Returns why the last record is malformed, or null if its quoting is acceptable. */
  @Nullable String getError() {
    return error;
  }

  /** Whether the last record had the expected field count under the file's own syntax. */
  boolean isRegular() {
    return isRegular;
  }

  private boolean needsAlternative(int length) {
    if (primary.getValidity() == Validity.VALID && hasExpectedCount()) {
      return false;
    }
    int end = buffer.getPosition() + length;
    return primary.getValidity().compareTo(Validity.STRAY_QUOTE) < 0
        || escapeSearch.findFirst(buffer.getBytes(), buffer.getPosition(), end) < end;
  }

  /** Ranks a result: by valid quoting, then by the field count, then by stray quotes. */
  private int scoreRecord(CsvTokenizer tokenizer) {
    int countScore = hasExpectedCount() ? 2 : 0;
    return switch (tokenizer.getValidity()) {
      case INVALID_QUOTING -> countScore;
      case TOO_LARGE -> 3;
      case STRAY_QUOTE -> 4 + countScore;
      case VALID -> 5 + countScore;
    };
  }

  private boolean hasExpectedCount() {
    return fields.getCount() == expectedCount || expectedCount == CsvDialect.UNKNOWN_WIDTH;
  }

  /** Reads the first line with quotes as text if a quote is unclosed or encloses whole records. */
  private int checkQuoting(CsvTokenizer withoutQuoting, int length, Validity validity)
      throws IOException {
    boolean hasLostFields = validity == Validity.INVALID_QUOTING && !hasExpectedCount();
    if (!hasLostFields && lines.findLineEnd(0) == length) {
      return length;
    }
    int lineCount = countLinesOfExpectedWidth(length);
    if (lineCount == 1 || lineCount >= MIN_UNQUOTED_LINES) {
      error = null;
      return withoutQuoting.tokenizeRecord();
    } else if (lineCount > 0) {
      error =
          ("a quoted value spans lines that are each a complete record. Set the option %s to an"
                  + " empty string if quotes are text, or to \" if they enclose values")
              .formatted(FormatOptions.QUOTE);
    }
    return length;
  }

  /** Counts the record's non-empty lines; returns 0 unless each has the expected field count. */
  private int countLinesOfExpectedWidth(int length) throws IOException {
    int delimiter = syntax.delimiter().charAt(0);
    int lineCount = 0;
    for (int start = 0; start < length; ) {
      int end = lines.findLineEnd(start);
      int fieldCount = 1;
      for (int index = start; index < end; index++) {
        fieldCount += buffer.peekByte(index) == delimiter ? 1 : 0;
      }
      if (end > start && (fieldCount != expectedCount || fieldCount == 1)) {
        return 0;
      }
      lineCount += end > start ? 1 : 0;
      start = end + lines.getLineBreakLength(end);
    }
    return lineCount;
  }
}
