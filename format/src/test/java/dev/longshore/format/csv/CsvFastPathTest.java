package dev.longshore.format.csv;

import static dev.longshore.format.Seeds.pickOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.format.MemoryFile;
import dev.longshore.format.Seeds;
import dev.longshore.format.input.RecordCursor;
import dev.longshore.format.input.TextSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tokenizer's fast path finds the fields that its general path finds. */
class CsvFastPathTest {
  private static final List<Map<String, String>> OPTION_SETS =
      List.of(
          Map.of(),
          Map.of("escape", "\\"),
          Map.of("escape", "\\", "charToEscapeQuoteEscaping", "^"),
          Map.of("quote", ""),
          Map.of("quote", "\0"),
          Map.of("multiLine", "false", "emptyValue", "none", "nullValue", "a"),
          Map.of("ignoreTrailingWhiteSpace", "true"));

  private static final String[] FIELDS = {"", "a", "São", "a longer value", "\"\"", "\"a,;b\""};
  private static final String[] FRAGMENTS = "\"|\"\"|\\|^| |\t|\r|\n|\0|\1|a|\"a\"".split("\\|");

  @Test
  void recordsEqualThoseOfGeneralPath() throws IOException {
    for (int seed : Seeds.getSeeds(300).toArray()) {
      Random random = Seeds.createRandom(seed);
      String delimiter = pickOne(random, ",", ";", "\t", "\1");
      String text =
          Stream.generate(() ->
                  (random.nextInt(10) == 0 ? pickOne(random, FRAGMENTS) : "")
                      + pickOne(random, FIELDS)
                      + (random.nextInt(10) == 0 ? pickOne(random, FRAGMENTS) : "")
                      + pickOne(random, delimiter, delimiter, delimiter, "\n", "\r\n"))
              .limit(100)
              .collect(Collectors.joining("", "id\n", pickOne(random, FIELDS)));
      Options options = Options.of(OPTION_SETS.get(seed % OPTION_SETS.size()));
      ComparingCursor cursor = new ComparingCursor(options, delimiter);
      cursor.openFile(MemoryFile.of(text));
      while (cursor.findRecord()) {
        cursor.skipRecord();
      }
    }
  }

  /** Tokenizes each record twice. */
  private static final class ComparingCursor extends RecordCursor {
    private final CsvFields fields;
    private final CsvTokenizer tokenizer;

    ComparingCursor(Options options, String delimiter) {
      super(TextSettings.of(options));
      CsvSyntax syntax = CsvDialect.of(options, CsvDialect.UNKNOWN_WIDTH).createSyntax(delimiter);
      this.fields = new CsvFields(buffer, options);
      this.tokenizer = new CsvTokenizer(syntax, options, buffer, lines, fields);
    }

    @Override
    protected boolean findRecord() {
      return buffer.getAvailable() > 0;
    }

    @Override
    protected boolean skipRecord() throws IOException {
      List<Object> actual = describeRecord(tokenizer.tokenizeRecord());
      int length = tokenizer.scanAnyRecord();
      assertThat(actual).as(buffer.getText(length)).isEqualTo(describeRecord(length));
      buffer.skipBytes(length + lines.getLineBreakLength(length));
      return true;
    }

    @Override
    public String getRecordText() {
      throw new UnsupportedOperationException();
    }

    private List<Object> describeRecord(int length) {
      return Arrays.asList(
          length,
          fields.getTexts(Integer.MAX_VALUE),
          IntStream.range(0, fields.getCount()).mapToObj(fields::isNull).toList(),
          tokenizer.getValidity(),
          tokenizer.getError(),
          tokenizer.hasQuotedField());
    }
  }
}
