package dev.longshore.format.json;

import static dev.longshore.format.Seeds.pickOne;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates JSON files whose records mostly fit {@link #SCHEMA}, with every kind of deviation. */
final class JsonRecordGenerator {
  static final String SCHEMA =
      "i INT, l BIGINT, d DOUBLE, f FLOAT, n DECIMAL(9,2), b BOOLEAN, t TIMESTAMP, s STRING,"
          + " `é` STRING, a_name_of_more_than_16_bytes STRING, a_name_of_more_than_16_bytez INT,"
          + " o STRUCT<k:INT,s:STRING>, xs ARRAY<STRUCT<k:INT,s:STRING>>, ys ARRAY<ARRAY<DOUBLE>>,"
          + " m MAP<STRING,INT>";

  private static final String[] NUMBERS =
      ("0 -0 7 -12 1.5 -0.0 0.001 1e3 1E-2 2.5e+10 3000000000 9223372036854775807 0.1234567890123456789"
              + " -9223372036854775808 9223372036854775808 27.81370000000001 1e400 1e0000001 007 +1"
              + " 1. .5 -.5 - 1e 1e+ 1.e3 0x1F 1_0 NaN -Infinity 1.2.3 --1 -00 00.5")
          .split(" ");
  private static final String[] TEXT_PARTS =
      "a|word |São|日本|😀|\\n|\\\"|\\\\|\\/|\\b\\f\\r\\t|\\u0000|\\u00e9|\\u20AC|\\ud83d\\ude00|{[,:]}|0123456789|\177"
          .split("\\|");
  private static final String[] INVALID_TEXT_PARTS = {
    "\\ud83d", "\\ude00", "\\ud83d\\u0041", "\\x", "\\u12", "\\u12g4", "\t", "\n", "\0", "\\"
  };

  private final Random random;
  private final int deviationPeriod;
  private final String[] paddings;

  JsonRecordGenerator(Random random) {
    this.random = random;
    this.deviationPeriod = pickOne(random, 30, 200, 2000);
    this.paddings =
        pickOne(random, new String[] {""}, new String[] {"", " "}, ",, ,\t,\n,\r\n".split(","));
  }

  byte[] generateFile(int recordCount) {
    boolean isArray = random.nextInt(5) == 0;
    String separator = isArray ? ",\n" : pickOne(random, "\n", "\n", "\r\n", "", " ");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int index = 0; index < recordCount; index++) {
      file.writeBytes((index > 0 ? separator : isArray ? "[" : "").getBytes(UTF_8));
      byte[] record = generateRecord().getBytes(UTF_8);
      if (index > 0 && random.nextInt(deviationPeriod) < 5) {
        byte[] replacements = "{}[],:\"\\ e-\0\f".getBytes(UTF_8);
        record[random.nextInt(record.length)] =
            random.nextInt(4) == 0
                ? (byte) random.nextInt(256)
                : replacements[random.nextInt(replacements.length)];
      }
      file.write(record, 0, deviates() ? random.nextInt(record.length) + 1 : record.length);
    }
    file.writeBytes((isArray ? "]" : "").getBytes(UTF_8));
    return file.toByteArray();
  }

  private String generateRecord() {
    Supplier<String> integer = () -> String.valueOf(random.nextInt(-50, 5000));
    Supplier<String> fraction =
        () -> pickOne(random, integer.get(), integer.get() + ".25", "" + random.nextGaussian());
    Supplier<String> struct =
        () -> formatObject(formatMember("k", integer), formatMember("s", this::generateString));
    return formatObject(
        formatMember("i", integer),
        formatMember("l", () -> String.valueOf(random.nextLong() >> random.nextInt(64))),
        formatMember("d", fraction),
        formatMember("f", fraction),
        formatMember("n", () -> pickOne(random, integer.get() + ".5", "\"1.25\"")),
        formatMember("b", () -> String.valueOf(random.nextBoolean())),
        formatMember(
            "t", () -> pickOne(random, "\"2024-02-29T10:00:00.5Z\"", "\"2024-01-02 3:04\"")),
        formatMember("s", () -> random.nextInt(4) == 0 ? struct.get() : generateString()),
        formatMember(deviates() ? "\\u00e9" : "é", this::generateString),
        formatMember("a_name_of_more_than_16_bytes", this::generateString),
        formatMember("a_name_of_more_than_16_bytez", integer),
        formatMember("o", struct),
        formatMember("xs", () -> formatArray(struct)),
        formatMember("ys", () -> formatArray(() -> formatArray(fraction))),
        formatMember(
            "m", () -> formatObject(formatMember(pickOne(random, "x", "\\n", ""), integer))));
  }

  private String formatMember(String name, Supplier<String> values) {
    String written = deviates() ? pickOne(random, "K", "I", "k", "i", "new", "", "\\u0069") : name;
    return '"' + written + '"' + addPadding(":") + generateValue(values);
  }

  private String generateValue(Supplier<String> values) {
    if (deviates()) {
      return random.nextBoolean()
          ? pickOne(random, NUMBERS)
          : pickOne(
              random,
              generateString(),
              "[".repeat(70) + "]".repeat(70),
              "1".repeat(120),
              pickOne(random, "\"\"", "\"NaN\"", "\"12\"", "{}", "[]", "[1,]", "{\"k\":1,}"),
              pickOne(random, "true", "tru", "falsey", "nul", "nulls", "True", "'a'", "1/**/"));
    }
    return random.nextInt(10) == 0 ? "null" : values.get();
  }

  private String generateString() {
    return Stream.generate(() -> pickOne(random, deviates() ? INVALID_TEXT_PARTS : TEXT_PARTS))
        .limit(random.nextInt(4))
        .collect(Collectors.joining("", "\"", "\""));
  }

  private String formatObject(String... members) {
    List<String> present = new ArrayList<>(List.of(members));
    present.removeIf(_ -> random.nextInt(8) == 0);
    if (random.nextInt(5) == 0) {
      Collections.shuffle(present, random);
    }
    return "{" + addPadding(String.join(addPadding(","), present)) + "}";
  }

  private String formatArray(Supplier<String> elements) {
    List<String> values =
        Stream.generate(() -> generateValue(elements)).limit(random.nextInt(3)).toList();
    return "[" + addPadding(String.join(addPadding(","), values)) + "]";
  }

  private String addPadding(String text) {
    return pickOne(random, paddings) + text + pickOne(random, paddings);
  }

  private boolean deviates() {
    return random.nextInt(deviationPeriod) == 0;
  }
}
