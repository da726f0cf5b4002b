package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates a file in which some lines are malformed. Each value has a unique serial number. */
final class MalformedFileGenerator {
  static final String JSON_SCHEMA =
      "id INT, s STRING, a STRUCT<k:INT,s:STRING>, xs ARRAY<STRUCT<k:INT>>, m MAP<STRING,INT>";
  static final String CSV_SCHEMA = "id INT, s STRING, price DECIMAL(9,2), x DOUBLE, t STRING";

  private static final Pattern SERIAL = Pattern.compile("7\\d{5}");
  private static final Pattern PLACEHOLDER = Pattern.compile("#");

  private final Random random;
  private final boolean hasUnknownFields;
  private final List<String> lines = new ArrayList<>();
  private final List<String> cleanLines = new ArrayList<>();
  private int serial = 700_000;

  MalformedFileGenerator(String format, Random random, boolean hasUnknownFields) {
    this.random = random;
    this.hasUnknownFields = hasUnknownFields;
    boolean isJson = format.equals("json");
    if (!isJson) {
      addLine("id,s,price,x,t", true);
    }
    for (int count = random.nextInt(1, 12); count > 0; count--) {
      boolean isValid = random.nextBoolean();
      String line = isJson ? generateJsonLine(isValid) : generateCsvLine(isValid);
      line = PLACEHOLDER.matcher(line).replaceAll(placeholder -> String.valueOf(serial++));
      boolean isTruncated = !isValid && random.nextInt(3) == 0;
      addLine(isTruncated ? line.substring(0, random.nextInt(1, line.length())) : line, isValid);
    }
  }

  static List<String> findSerialNumbers(String text) {
    return SERIAL.matcher(text).results().map(MatchResult::group).toList();
  }

  List<String> getLines() {
    return lines;
  }

  List<String> getValidLines() {
    return cleanLines;
  }

  private void addLine(String line, boolean isValid) {
    lines.add(line);
    if (isValid) {
      cleanLines.add(line);
    }
  }

  private String generateJsonLine(boolean isValid) {
    String template =
        "{@id:%s,@s:%s,@a:%s,@xs:%s,@m:%s}"
            .formatted(
                mutateValue(isValid, "#"),
                mutateValue(isValid, "\"#\""),
                mutateValue(isValid, "{@k:%s,@s:\"#\"}".formatted(mutateValue(isValid, "#"))),
                mutateValue(isValid, "[{@k:#},%s]".formatted(mutateValue(isValid, "{@k:#}"))),
                mutateValue(isValid, "{\"key\":%s}".formatted(mutateValue(isValid, "#"))));
    return Pattern.compile("@(\\w+)")
        .matcher(template)
        .replaceAll(name -> '"' + (isValid ? name.group(1) : mutateName(name.group(1))) + '"');
  }

  private String mutateName(String name) {
    boolean isKept = !hasUnknownFields || random.nextInt(6) > 0;
    return isKept ? name : pickOne(random, name.toUpperCase(Locale.ROOT), "other", "id", "k");
  }

  private String mutateValue(boolean isValid, String value) {
    if (isValid || random.nextInt(4) > 0) {
      return value;
    }
    String object = hasUnknownFields ? "{\"z\":[#,{\"y\":#}]}" : "[[#]]";
    return pickOne(random, "\"#x\"", "#.5", "#11111", "[#,\"#\"]", "null", "#x", "#]", object);
  }

  private String generateCsvLine(boolean isValid) {
    return Stream.of("#", "\"#, \"\"x\"\"\"", "#.25", "#.5", "#")
        .map(cell ->
            isValid || random.nextInt(4) > 0
                ? cell
                : pickOne(random, "#x", "#.125", "#,#", "\"#,50\"", "\"#\"x", "", "#0000x"))
        .collect(Collectors.joining(","));
  }
}
