package dev.longshore.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.CloudFilesException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** All values of each line are in one row or bad record, or an error reports that line. */
@ParameterizedClass
@ValueSource(strings = {"json", "csv"})
record MalformedRecordPropertyTest(String format) {
  private static final Pattern LINE = Pattern.compile("in/day=05/data, line (\\d+)");

  @Test
  void rescueColumnKeepsEveryLine() {
    verifySeeds(true, () -> createFixture("").enableRescue());
  }

  @Test
  void rescueAndCorruptRecordColumnsKeepEveryLine() {
    verifySeeds(true, () -> createFixture(", _corrupt_record STRING").enableRescue());
  }

  @Test
  void corruptRecordColumnKeepsEveryLine() {
    verifySeeds(false, () -> createFixture(", _corrupt_record STRING"));
  }

  @Test
  void badRecordsPathKeepsEveryLine() {
    verifySeeds(false, () -> createFixture("").option("badRecordsPath", "/bad"));
  }

  @Test
  void inferredSchemaKeepsEveryLine() {
    verifySeeds(true, () -> TextReaderFixture.of(format).inferTypes().option("skipRows", 0));
  }

  @Test
  void readWithoutRescueFailsAtFirstLossyLine() {
    List<Integer> failedSeeds = new ArrayList<>();
    for (int seed : Seeds.getSeeds(300).toArray()) {
      MalformedFileGenerator file =
          new MalformedFileGenerator(format, Seeds.createRandom(seed), false);
      List<String> lines = file.getLines();
      try {
        assertEachLineInOneRecord(createFixture(""), lines);
      } catch (CloudFilesException error) {
        Matcher position = LINE.matcher(error.getMessage());
        assertThat(position.find()).as(error.getMessage()).isTrue();
        int index = Integer.parseInt(position.group(1)) - 1;
        assertThat(file.getValidLines()).doesNotContain(lines.get(index));
        assertEachLineInOneRecord(createFixture(""), lines.subList(0, index));
        failedSeeds.add(seed);
      }
    }
    assertThat(failedSeeds).isNotEmpty();
  }

  private void verifySeeds(boolean hasUnknownFields, Supplier<TextReaderFixture> fixtures) {
    for (int seed : Seeds.getSeeds(300).toArray()) {
      MalformedFileGenerator file =
          new MalformedFileGenerator(format, Seeds.createRandom(seed), hasUnknownFields);
      assertEachLineInOneRecord(fixtures.get(), file.getLines());

      TextReaderFixture fixture = fixtures.get().storedSchema(getSchemaDdl());
      assertThat(fixture.evolutionMode("rescue").readRows(String.join("\n", file.getLines())))
          .as("Valid lines among %s", file.getLines())
          .containsAll(fixture.readRows(String.join("\n", file.getValidLines())));
    }
  }

  private static void assertEachLineInOneRecord(TextReaderFixture fixture, List<String> lines) {
    String text = String.join("\n", lines);
    List<String> records = new ArrayList<>(fixture.readRows(text));
    records.addAll(fixture.getBadRecords());
    for (String line : lines) {
      List<String> serialNumbers = MalformedFileGenerator.findSerialNumbers(line);
      if (!serialNumbers.isEmpty()) {
        assertThat(records)
            .as("The record of %s in%n%s", line, text)
            .anyMatch(record -> serialNumbers.stream().allMatch(record.replace(".", "")::contains));
      }
    }
  }

  private TextReaderFixture createFixture(String moreColumns) {
    return TextReaderFixture.of(format)
        .option("header", true)
        .declaredSchema(getSchemaDdl() + moreColumns);
  }

  private String getSchemaDdl() {
    return format.equals("json")
        ? MalformedFileGenerator.JSON_SCHEMA
        : MalformedFileGenerator.CSV_SCHEMA;
  }
}
