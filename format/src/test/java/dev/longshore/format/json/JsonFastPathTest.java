package dev.longshore.format.json;

import static dev.longshore.format.Seeds.pickOne;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import dev.longshore.core.options.Options;
import dev.longshore.format.MemoryFile;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.Seeds;
import dev.longshore.format.TestSettings;
import dev.longshore.format.TextReaderFixture;
import dev.longshore.format.schema.ProvisionalType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fast path gives the rows, schemas and errors that Jackson alone gives. */
class JsonFastPathTest {
  private static final List<Map<String, String>> OPTION_SETS =
      List.of(
          Map.of(),
          Map.of("mode", "DROPMALFORMED"),
          Map.of("mode", "FAILFAST"),
          Map.of("badRecordsPath", "/bad", "readerCaseSensitive", "false"),
          Map.of("inferTimestamp", "true", "prefersDecimal", "true"),
          Map.of("allowComments", "true", "allowNumericLeadingZeros", "true"),
          Map.of("primitivesAsString", "true", "lineSep", "\r\n"),
          Map.of("locale", "de-DE", "allowUnquotedControlChars", "true"));

  static IntStream getSeeds() {
    return Seeds.getSeeds(80);
  }

  @ParameterizedTest
  @MethodSource("getSeeds")
  void rowsEqualThoseOfGeneralPath(int seed) {
    assertThat(describeOutcome(() -> readRows(seed, true)))
        .isEqualTo(describeOutcome(() -> readRows(seed, false)));
  }

  @ParameterizedTest
  @MethodSource("getSeeds")
  void inferenceEqualsThatOfGeneralPath(int seed) {
    assertThat(describeOutcome(() -> inferSchema(seed, true)))
        .isEqualTo(describeOutcome(() -> inferSchema(seed, false)));
  }

  @Test
  void onlyUnusualRecordsReachTheParser() throws IOException {
    JsonRecordCursor records = new JsonRecordCursor(new JsonSyntax(Options.NONE, true));
    String usual = "{\"a\": [1, -2.5e3, true, null], \"b\": {\"c\": \"\\u00e9\\n\"}}\n";
    records.openFile(MemoryFile.of(usual.repeat(10_000) + "{'a':1}\n" + usual));
    int[] parsedCount = {0};
    JsonRecordCursor.RecordHandler handler =
        new JsonRecordCursor.RecordHandler() {
          @Override
          public int scanRecord(byte[] bytes, int start) {
            return records.getTokens().getLexer().skipValue(bytes, start);
          }

          @Override
          public void readTokens(JsonParser parser) throws IOException {
            parsedCount[0]++;
            parser.skipChildren();
          }

          @Override
          public void rollBackRecord() {}
        };
    while (records.readNextRecord(handler)) {
      assertThat(records.getParseError()).isNull();
    }
    assertThat(parsedCount[0]).isOne();
  }

  @Test
  void everyCodePointIsUnescaped() {
    String text =
        IntStream.iterate(0, point -> point <= Character.MAX_CODE_POINT, point -> point + 61)
            .filter(point -> Character.getType(point) != Character.SURROGATE)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    StringBuilder escaped = new StringBuilder("\"");
    text.chars().forEach(unit -> escaped.append("\\u%04x".formatted(unit)));
    byte[] json = escaped.append('"').repeat('\0', 16).toString().getBytes(UTF_8);
    byte[] target = new byte[json.length];

    int length = JsonEscapes.unescapeString(json, 0, target);

    assertThat(new String(target, 0, length, UTF_8)).isEqualTo(text);
  }

  private static Object readRows(int seed, boolean usesFastPath) {
    Random random = Seeds.createRandom(seed);
    TextReaderFixture reader =
        TextReaderFixture.of(new JsonFormat(usesFastPath))
            .options(OPTION_SETS.get(seed % OPTION_SETS.size()));
    switch (random.nextInt(6)) {
      case 0 -> reader.declaredSchema(JsonRecordGenerator.SCHEMA + ", _corrupt_record STRING");
      case 1 ->
          reader.declaredSchema("l BIGINT, o STRUCT<s:STRING>, ys STRING, _corrupt_record STRING");
      case 2 -> reader.declaredSchema(JsonRecordGenerator.SCHEMA).enableRescue();
      case 3 ->
          reader
              .storedSchema(JsonRecordGenerator.SCHEMA)
              .evolutionMode("rescue")
              .selectColumns("d", "xs");
      case 4 -> reader.inferTypes();
      default -> reader.evolutionMode("rescue");
    }
    return List.of(reader.readRows(generateFile(random)), reader.getBadRecords());
  }

  /** The schema and the notices, whose counts show a value that was sampled twice or never. */
  private static Object inferSchema(int seed, boolean usesFastPath) throws IOException {
    Random random = Seeds.createRandom(seed);
    Options options =
        Options.of(OPTION_SETS.get(seed % OPTION_SETS.size()))
            .with("cloudFiles.inferColumnTypes", String.valueOf(random.nextInt(5) > 0));
    SchemaInferrer inferrer =
        new JsonFormat(usesFastPath)
            .createInferrer(TestSettings.UTC, options)
            .withKnownSchema(
                pickOne(random, new StructType(), StructType.fromDDL(JsonRecordGenerator.SCHEMA)));
    StructType sample = inferrer.sampleFile(MemoryFile.of(generateFile(random)));
    List<String> notices =
        Stream.of(sample.fields())
            .flatMap(field ->
                field.dataType() instanceof ProvisionalType type
                    ? type.createFinding(field.name()).stream()
                    : Stream.empty())
            .map(ProvisionalType.Finding::reason)
            .toList();
    return List.of(inferrer.finishSchema(sample).json(), notices);
  }

  /** Every tenth file is larger than the input buffer. */
  private static byte[] generateFile(Random random) {
    return new JsonRecordGenerator(random).generateFile(random.nextInt(10) == 0 ? 500 : 40);
  }

  private static Object describeOutcome(Callable<Object> action) {
    try {
      return action.call();
    } catch (Exception e) {
      assertThat(e).isNotInstanceOfAny(IndexOutOfBoundsException.class, NullPointerException.class);
      return e.toString();
    }
  }
}
