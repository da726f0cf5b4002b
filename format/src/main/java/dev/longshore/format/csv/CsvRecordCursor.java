package dev.longshore.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.input.RecordCursor;
import dev.longshore.format.input.TextSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Iterates over the records of a CSV file after its header, skipping empty rows and comments. */
final class CsvRecordCursor extends RecordCursor {
  private static final int MIN_SAMPLE_ROWS = 3;
  private static final int MAX_SAMPLE_ROWS = 20;
  private static final int MAX_SAMPLE_BYTES = 1 << 20;
  private static final int MAX_SAMPLE_VALUE_BYTES = 256;

  /** Starts the line that declares a file's delimiter to Excel. */
  private static final byte[] DELIMITER_DIRECTIVE = "sep=".getBytes(UTF_8);

  private final CsvDialect dialect;
  private final List<String> delimiters;
  private final byte[] comment;
  private final int skippedLineCount;
  private final int maxCharsPerColumn;
  private final CsvFields fields;
  private final SyntaxDetector detector;
  private final HeaderValidator validator;
  private final Map<CsvSyntax, CsvRecordParser> parsers = new HashMap<>();

  private CsvSyntax syntax;
  private CsvRecordParser parser;
  private List<String> firstRow = List.of();
  private int usedWidth;
  private int expectedFieldCount;
  private int length;

  private byte[] headerBytes = new byte[0];

  /**
   * Whether the header alone determines the syntax, so that a file that repeats it needs no sample.
   */
  private boolean isHeaderReusable;

  CsvRecordCursor(CsvDialect dialect, Predicate<String> isKnownColumn) {
    super(TextSettings.of(dialect.options()));
    Options options = dialect.options();
    this.dialect = dialect;
    this.delimiters = dialect.getDelimiters();
    this.comment = options.find(FormatOptions.COMMENT).orElse("").getBytes(UTF_8);
    this.skippedLineCount = options.find(FormatOptions.SKIP_ROWS).orElse(0);
    this.maxCharsPerColumn = options.get(FormatOptions.MAX_CHARS_PER_COLUMN);
    this.fields = new CsvFields(buffer, options);
    this.detector = new SyntaxDetector(dialect, this::readSample);
    this.validator = new HeaderValidator(options, isKnownColumn);
    this.syntax = dialect.createSyntax(delimiters.get(0));
    this.parser = new CsvRecordParser(dialect, syntax, buffer, lines, fields);
    parsers.put(syntax, parser);
  }

  /** Returns the header, or else a sample of the first record; empty if the file has no records. */
  List<String> getFirstRow() {
    return firstRow;
  }

  /** Returns how many fields of the first row are columns, as opposed to trailing delimiters. */
  int getUsedWidth() {
    return usedWidth;
  }

  String getDelimiter() {
    return syntax.delimiter();
  }

  CsvFields getFields() {
    return fields;
  }

  /** Returns why the quoting of the current record is malformed, or null if it is not. */
  @Nullable String getQuotingError() {
    return parser.getError();
  }

  /** Reads the next record into the fields; returns false if there is none. */
  boolean nextRecord() throws IOException {
    boolean isFound = nextRecordWithoutLimits();
    if (isFound) {
      checkLimits();
    }
    return isFound;
  }

  /** Whether the current record repeats the header, as it does in concatenated files. */
  boolean isRepeatedHeader() throws IOException {
    int start = buffer.getByteOrderMarkLength();
    return length - start == headerBytes.length && buffer.matchesBytes(start, headerBytes);
  }

  @Override
  public String getRecordText() {
    return buffer.getText(length);
  }

  @Override
  protected boolean findRecord() throws IOException {
    buffer.skipBytes(length);
    buffer.skipBytes(lines.getLineBreakLength(0));
    length = 0;
    while (buffer.matchesBytes(0, comment) || lines.isBlankLine()) {
      if (!lines.skipLine()) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected boolean skipRecord() throws IOException {
    length = parser.parseRecord(expectedFieldCount);
    return lines.findLineEnd(0) == length;
  }

  @Override
  protected void resetState() {
    length = 0;
  }

  @Override
  protected void readPreamble() throws IOException {
    int lineCount = 0;
    while (lineCount < skippedLineCount && lines.skipLine()) {
      lineCount++;
    }
    if (isHeaderReusable
        && buffer.matchesBytes(0, headerBytes)
        && lines.isLineEnd(headerBytes.length)) {
      buffer.skipBytes(headerBytes.length);
      return;
    }
    isHeaderReusable = false;
    List<String> candidates = readDelimiterDirective();
    List<CsvSample> samples = new ArrayList<>();
    for (String delimiter : candidates) {
      samples.add(detector.sampleWithDelimiter(delimiter));
    }
    CsvSample sample = detector.selectSample(samples);
    selectSyntax(sample.syntax());
    firstRow = sample.getFirstRow();
    usedWidth = dialect.hasHeader() ? sample.getUsedWidth() : sample.getWidth();
    if (dialect.hasHeader()) {
      validator.validateHeader(sample, samples);
      readHeader();
      isHeaderReusable =
          candidates.equals(delimiters)
              && !dialect.detectsUnquotedEscapes()
              && firstRow.size() > 1
              && !firstRow.get(firstRow.size() - 1).isBlank()
              && samples.stream().filter(other -> other.getWidth() > 1).count() == 1;
    }
    if (expectedFieldCount == CsvDialect.UNKNOWN_WIDTH) {
      expectedFieldCount = firstRow.size();
    }
  }

  private void readHeader() throws IOException {
    if (nextRecord()) {
      int start = buffer.getPosition();
      firstRow = fields.getTexts(Integer.MAX_VALUE);
      headerBytes = Arrays.copyOfRange(buffer.getBytes(), start, start + length);
      buffer.skipBytes(length);
      length = 0;
    }
  }

  /** Consumes a line such as {@code sep=;} if there is one, and returns the possible delimiters. */
  private List<String> readDelimiterDirective() throws IOException {
    int prefixLength = DELIMITER_DIRECTIVE.length;
    if (!buffer.matchesBytes(0, DELIMITER_DIRECTIVE) || lines.findLineEnd(0) != prefixLength + 1) {
      return delimiters;
    }
    String declared = buffer.getText(prefixLength + 1).substring(prefixLength);
    if (!delimiters.contains(declared)) {
      return delimiters;
    }
    lines.skipLine();
    return List.of(declared);
  }

  /** Reads the first rows and rewinds. No limits apply, since a wrong delimiter can exceed them. */
  private CsvSample readSample(CsvSyntax candidate) throws IOException {
    selectSyntax(candidate);
    long start = buffer.getOffset();
    List<List<String>> rows = new ArrayList<>();
    int irregularCount = 0;
    while (rows.size() < MAX_SAMPLE_ROWS
        && (rows.size() < MIN_SAMPLE_ROWS || buffer.getOffset() < start + MAX_SAMPLE_BYTES)
        && nextRecordWithoutLimits()) {
      rows.add(fields.getTexts(MAX_SAMPLE_VALUE_BYTES));
      irregularCount += parser.isRegular() ? 0 : 1;
      if (expectedFieldCount == CsvDialect.UNKNOWN_WIDTH) {
        expectedFieldCount = fields.getCount();
      }
    }
    rewindTo(start);
    return new CsvSample(candidate, rows, irregularCount);
  }

  private void selectSyntax(CsvSyntax selected) {
    syntax = selected;
    parser =
        parsers.computeIfAbsent(
            selected, key -> new CsvRecordParser(dialect, key, buffer, lines, fields));
    expectedFieldCount = dialect.hasHeader() ? CsvDialect.UNKNOWN_WIDTH : dialect.declaredWidth();
  }

  private boolean nextRecordWithoutLimits() throws IOException {
    while (hasRecord()) {
      length = parser.parseRecord(expectedFieldCount);
      if (!buffer.isValidUtf8(length)) {
        throw buffer.createEncodingError("line %d has invalid bytes".formatted(getLineNumber()));
      }
      if (parser.getError() != null || !fields.isEmptyRow()) {
        return true;
      }
    }
    return false;
  }

  private void checkLimits() throws IOException {
    if (fields.exceedsMaxColumns()) {
      throw createLimitError("too many values", FormatOptions.MAX_COLUMNS);
    }
    for (int index = 0; maxCharsPerColumn >= 0 && index < fields.getCount(); index++) {
      if (fields.getLength(index) > maxCharsPerColumn
          && fields.getText(index).length() > maxCharsPerColumn) {
        throw createLimitError("a value that is too long", FormatOptions.MAX_CHARS_PER_COLUMN);
      }
    }
  }

  private CorruptFileException createLimitError(String violation, Option<Integer> option)
      throws IOException {
    return new CorruptFileException(
        "line %d has %s. Raise the option %s, which is %d"
            .formatted(getLineNumber(), violation, option, dialect.options().get(option)),
        null);
  }
}
