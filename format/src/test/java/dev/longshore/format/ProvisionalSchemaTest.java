package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.format.ValueGenerator.Kind;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.format.schema.SchemaResolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A provisional schema that reads its sample without a schema change is the inferred schema. */
class ProvisionalSchemaTest {
  private static final int HEAD_RECORDS = 2000;
  private static final String PADDING = "x".repeat(1 << 20);
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

  private enum Outcome {
    NOT_INFERRED,
    REJECTED,
    VERIFIED
  }

  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv"})
  void verifiedSchemaEqualsFullInference(String format) throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (int seed : Seeds.getSeeds(80).toArray()) {
      Random random = Seeds.createRandom(seed);
      Kind headKind = pickOne(random, Kind.values());
      Kind lastKind = random.nextInt(3) == 0 ? headKind : pickOne(random, Kind.values());
      SchemaFixture source = createSource(format, "seed" + seed);
      source.option(
          pickOne(random, "inferTimestamp", "prefersDecimal", "preferDate"),
          String.valueOf(random.nextBoolean()));
      List<String> head =
          Stream.generate(() -> generateValue(random, headKind, format)).limit(20).toList();
      addFile(source, format, head, generateValue(random, lastKind, format));
      outcomes.add(verifySchema(source));
      Files.delete(source.getPath("data"));
    }
    assertThat(outcomes).contains(Outcome.values());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          json | 1            | 2                     | VERIFIED
          json | {"k":[1.5]}  | {"k":[2,null]}        | VERIFIED
          json | 1            | 2,                    | VERIFIED
          json | "text"       | {"k":1}               | VERIFIED
          json | 1            | 2,"new":null          | REJECTED
          json | {"k":1}      | {"k":1,"new":null}    | REJECTED
          json | {"k":1}      | {"K":1}               | REJECTED
          json | 1            | 1,"v":"twice"         | REJECTED
          json | 1.5          | "NaN"                 | REJECTED
          json | null         | 1                     | NOT_INFERRED
          json | []           | [1]                   | NOT_INFERRED
          json | {}           | {"k":1}               | NOT_INFERRED
          csv  | 1.250        | 2.500                 | NOT_INFERRED
          csv  | 1234.25      | NaN                   | VERIFIED
          csv  | 2024-01-01   | 2024-02-29            | VERIFIED
          csv  | 2024-01-01   | 2024-01-02 00:00:00   | REJECTED
          csv  | 1            | 3000000000            | REJECTED
          csv  | 01/02/2024   | 13/02/2024            | NOT_INFERRED
          csv  | 13/02/2024   | 2024-02-13            | NOT_INFERRED
          csv  | ''           | 1                     | NOT_INFERRED
          """)
  void lastRecordDecidesOutcome(String format, String head, String last, Outcome expected)
      throws IOException {
    SchemaFixture source = createSource(format, "source");
    addFile(source, format, List.of(head), last);
    assertThat(verifySchema(source)).isEqualTo(expected);
  }

  @Test
  void storedSchemaIsTheStreamsFirstVersion() throws IOException {
    SchemaFixture source = createSource("json", "source");
    addFile(source, "json", List.of("1"), "2");
    SchemaResolver resolver = source.createResolver();
    ResolvedSchema provisional = inferProvisional(source).orElseThrow();
    assertThat(source.getVersionFile(0)).doesNotExist();

    ResolvedSchema stored = resolver.storeProvisional(provisional);

    assertThat(source.getVersionFile(0)).exists();
    assertThat(stored.options().asMap()).isEqualTo(source.resolveSchema().options().asMap());
    assertThat(source.formatColumns()).isEqualTo("text:string,v:bigint,_rescued_data:string");
    assertThat(inferProvisional(source)).isEmpty();
  }

  @Test
  void rareJsonStringDoesNotLeaveItsTypeOpen() throws IOException {
    SchemaFixture source = createSource("json", "source");
    List<String> head = new ArrayList<>(Collections.nCopies(HEAD_RECORDS, "null"));
    head.set(1, "\"text\"");
    addFile(source, "json", head, "2");
    assertThat(verifySchema(source)).isEqualTo(Outcome.VERIFIED);
  }

  @Test
  void smallOrHintedSampleHasNoProvisionalSchema() throws IOException {
    assertThat(inferProvisional(createSource("json", "small").addFile("data", "{\"v\":1}")))
        .isEmpty();
    SchemaFixture hinted = createSource("json", "hinted").hints("v INT");
    addFile(hinted, "json", List.of("1"), "2");
    assertThat(inferProvisional(hinted)).isEmpty();
  }

  private static Outcome verifySchema(SchemaFixture source) throws IOException {
    ResolvedSchema provisional = inferProvisional(source).orElse(null);
    if (provisional == null) {
      return Outcome.NOT_INFERRED;
    }
    try {
      assertThat(source.readRows(provisional, "data")).hasSizeGreaterThan(HEAD_RECORDS);
    } catch (SchemaFixture.SchemaChangedException _) {
      return Outcome.REJECTED;
    }
    assertThat(provisional.data())
        .as("the schema of %s", source.getPath("data"))
        .isEqualTo(source.resolveSchema().data());
    return Outcome.VERIFIED;
  }

  private static Optional<ResolvedSchema> inferProvisional(SchemaFixture source)
      throws IOException {
    SchemaResolver resolver = source.createResolver();
    return resolver.inferProvisional(resolver.listSampleFiles(source));
  }

  private SchemaFixture createSource(String format, String directory) {
    Options options = Options.NONE.with("cloudFiles.format", format);
    return new SchemaFixture(FormatRegistry.of(options), root.resolve(directory)).inferTypes();
  }

  /** Writes the column {@code v}: the head's values in rotation, and then the last value. */
  private static void addFile(SchemaFixture source, String format, List<String> head, String last) {
    boolean isJson = format.equals("json");
    String template = isJson ? "{\"text\":\"%s\",\"v\":%s}\n" : "%s,%s\n";
    StringBuilder text = new StringBuilder(isJson ? "" : "text,v\n");
    String rotation = String.join("", head.stream().map(v -> template.formatted("x", v)).toList());
    text.repeat(rotation, HEAD_RECORDS / head.size());
    text.append(template.formatted(PADDING, head.getFirst())).append(template.formatted("x", last));
    source.addFile("data", text.toString());
  }

  private static String generateValue(Random random, Kind kind, String format) {
    String text = ValueGenerator.generateValue(random, kind).text();
    return format.equals("json") && JSON_LITERAL.matcher(text).matches() ? text : '"' + text + '"';
  }
}
