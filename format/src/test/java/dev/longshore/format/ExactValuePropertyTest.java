package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.options.Options;
import dev.longshore.format.ValueGenerator.Kind;
import dev.longshore.format.ValueGenerator.Value;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.SchemaFixture;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Under type inference, each value is exact in its own row and column, or rescued under its name.
 */
@ParameterizedClass
@ValueSource(strings = {"json", "csv", "xml"})
record ExactValuePropertyTest(String format) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final List<String> COLUMNS = List.of("a", "b", "c", "d");

  @Test
  void sampledValuesAreExactAndLaterValuesAreExactOrRescued(@TempDir Path root) throws IOException {
    Set<String> types = new HashSet<>();
    int rescuedCount = 0;
    for (int seed : Seeds.getSeeds(150).toArray()) {
      Random random = Seeds.createRandom(seed);
      List<Kind> kinds = COLUMNS.stream().map(_ -> pickOne(random, Kind.values())).toList();
      List<List<Value>> first = generateTable(random, kinds, 12);
      List<List<Value>> second = generateTable(random, kinds, 12);
      SchemaFixture source = createSource(root.resolve("seed" + seed));
      source.addFile("first", formatTable(first)).addFile("second", formatTable(second));
      StructType schema = source.resolveSchema().data();
      COLUMNS.forEach(
          column -> types.add(schema.apply(column).dataType().typeName().replaceAll("\\(.*", "")));

      assertThat(verifyTable(source, first) + verifyTable(source, second))
          .as("rescued sample values for seed %d", seed)
          .isZero();
      rescuedCount += verifyTable(source, generateTable(random, kinds, 2));
    }
    assertThat(types).contains("long", "double", "decimal", "boolean", "timestamp", "string");
    assertThat(rescuedCount).isPositive();
  }

  @Test
  void printedDoublesAreInferredAndReadAsDoubles(@TempDir Path root) throws IOException {
    Random random = Seeds.createRandom(0);
    List<List<Value>> table =
        Stream.generate(() ->
                COLUMNS.stream()
                    .map(_ -> ValueGenerator.generateValue(random, Kind.PRINTED_DOUBLE))
                    .toList())
            .limit(3000)
            .toList();
    SchemaFixture source = createSource(root).addFile("first", formatTable(table));
    StructType schema = source.resolveSchema().data();
    assertThat(COLUMNS).allMatch(column -> schema.apply(column).dataType() instanceof DoubleType);
    assertThat(verifyTable(source, table)).isZero();
  }

  /** Reads the table with the stored schema, checks every value, and counts the rescued ones. */
  private int verifyTable(SchemaFixture source, List<List<Value>> table) throws IOException {
    StructType schema = source.resolveSchema().getFullSchema();
    List<Row> rows = source.addFile("read", formatTable(table)).readRows("read");
    assertThat(rows).hasSameSizeAs(table);
    int rescuedCount = 0;
    for (int index = 0; index < rows.size(); index++) {
      Row row = rows.get(index);
      assertThat(row.<Number>getAs(schema.fieldIndex("id")).intValue()).isEqualTo(index);
      Map<String, String> rescued = parseRescuedValues(row.getString(row.size() - 1));
      for (int column = 0; column < COLUMNS.size(); column++) {
        String name = COLUMNS.get(column);
        Value expected = table.get(index).get(column);
        Object stored = row.get(schema.fieldIndex(name));
        if (stored == null) {
          assertThat(rescued.remove(name)).as("rescued %s", name).isEqualTo(expected.text());
          rescuedCount++;
        } else {
          assertThat(isExact(stored, expected))
              .as("%s stored as %s in %s", expected, stored, schema.apply(name))
              .isTrue();
        }
      }
      assertThat(rescued).isEmpty();
    }
    return rescuedCount;
  }

  private static boolean isExact(Object stored, Value expected) {
    return switch (stored) {
      case String text -> text.equals(expected.text());
      case Date date -> date.toLocalDate().atStartOfDay().equals(expected.meaning());
      case Timestamp time ->
          LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC).equals(expected.meaning());
      case Number number when expected.meaning() instanceof BigDecimal meaning -> {
        BigDecimal digits = meaning.stripTrailingZeros();
        MathContext precision = new MathContext(digits.precision(), RoundingMode.HALF_EVEN);
        boolean hasSameDigits =
            new BigDecimal(number.toString()).compareTo(digits) == 0
                || (number instanceof Double value
                    && new BigDecimal(value, precision).compareTo(digits) == 0);
        yield hasSameDigits && number.toString().startsWith("-") == expected.text().startsWith("-");
      }
      default -> stored.equals(expected.meaning());
    };
  }

  /** The text of each member, with numbers as they are written. */
  private static Map<String, String> parseRescuedValues(String json) throws IOException {
    Map<String, String> values = new HashMap<>();
    try (JsonParser parser = JSON.createParser(json == null ? "{}" : json.replace(",P}", "}"))) {
      parser.nextToken();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        values.put(name, parser.getText());
      }
    }
    return values;
  }

  /** One value in {@code noiseInterval} is of a random kind instead of its column's. */
  private static List<List<Value>> generateTable(
      Random random, List<Kind> kinds, int noiseInterval) {
    return Stream.generate(() ->
            kinds.stream()
                .map(kind ->
                    random.nextInt(noiseInterval) == 0 ? pickOne(random, Kind.values()) : kind)
                .map(kind -> ValueGenerator.generateValue(random, kind))
                .toList())
        .limit(random.nextInt(1, 6))
        .toList();
  }

  private String formatTable(List<List<Value>> table) {
    StringBuilder text = new StringBuilder(format.equals("csv") ? "id;a;b;c;d\n" : "");
    for (int index = 0; index < table.size(); index++) {
      Object[] fields =
          Stream.concat(
                  Stream.of(Integer.toString(index)), table.get(index).stream().map(Value::text))
              .map(value ->
                  format.equals("json") && !JSON_LITERAL.matcher(value).matches()
                      ? '"' + value + '"'
                      : value)
              .toArray();
      String template =
          switch (format) {
            case "json" -> "{\"id\":%s,\"a\":%s,\"b\":%s,\"c\":%s,\"d\":%s}\n";
            case "xml" -> "<r><id>%s</id><a>%s</a><b>%s</b><c>%s</c><d>%s</d></r>\n";
            default -> "%s;%s;%s;%s;%s\n";
          };
      text.append(template.formatted(fields));
    }
    return format.equals("xml") ? "<rows>" + text + "</rows>" : text.toString();
  }

  private SchemaFixture createSource(Path root) {
    return new SchemaFixture(
            FormatRegistry.of(Options.NONE.with("cloudFiles.format", format)), root)
        .inferTypes()
        .option("inferTimestamp", "true")
        .option("rowTag", "r");
  }
}
