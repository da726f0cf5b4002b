package dev.longshore.cli.ingest;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded rows. Within one file each field has few values, often extreme ones, so that the bounds of
 * files differ and filters skip some.
 */
final class RandomRows {
  private static final List<Double> DOUBLES =
      List.of(
          0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.1, -1e30);
  private static final List<String> TEXT_PARTS =
      List.of("a", "z", " ", "\"", "é", "\ufffd", "😀", "\udbff\udfff");

  /** From year 1 to year 9999, so before and after the calendar changed in 1582. */
  private static final int MIN_DAY = -719_000;

  private static final int MAX_DAY = 2_932_000;

  private final Random random;

  RandomRows(Random random) {
    this.random = random;
  }

  List<Row> createFileRows(StructType schema, int rowCount) {
    return Stream.generate(createValueGenerator(schema))
        .limit(rowCount)
        .map(Row.class::cast)
        .toList();
  }

  <T> T pickItem(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private Supplier<Object> createGenerator(DataType type) {
    double nullShare = pickItem(List.of(0.0, 0.0, 0.0, 0.3, 0.3, 1.0));
    Supplier<Object> values = createValueGenerator(type);
    return () -> random.nextDouble() < nullShare ? null : values.get();
  }

  private Supplier<Object> createValueGenerator(DataType type) {
    switch (type) {
      case StructType struct -> {
        List<Supplier<Object>> fields =
            Stream.of(struct.fields()).map(field -> createGenerator(field.dataType())).toList();
        return () -> RowFactory.create(fields.stream().map(Supplier::get).toArray());
      }
      case ArrayType array -> {
        Supplier<Object> elements = createGenerator(array.elementType());
        return () -> Stream.generate(elements).limit(random.nextInt(4)).toList();
      }
      case MapType map -> {
        Supplier<Object> values = createGenerator(map.valueType());
        return () -> {
          Map<Object, Object> entries = new HashMap<>();
          for (int count = random.nextInt(3); count > 0; count--) {
            entries.put("key " + random.nextInt(5), values.get());
          }
          return entries;
        };
      }
      default -> {
        List<Object> values = new ArrayList<>();
        for (int count = pickItem(List.of(1, 2, 3, 30)); count > 0; count--) {
          values.add(createScalar(type));
        }
        return () -> pickItem(values);
      }
    }
  }

  private Object createScalar(DataType type) {
    long integer = random.nextLong() >> random.nextInt(Long.SIZE);
    double real = random.nextBoolean() ? pickItem(DOUBLES) : integer / 7.0;
    Instant instant =
        Instant.EPOCH
            .plus(random.nextInt(MIN_DAY, MAX_DAY) >> pickItem(List.of(0, 8)), ChronoUnit.DAYS)
            .plus(random.nextLong(86_400_000_000L), ChronoUnit.MICROS);
    return switch (type.typeName()) {
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) integer;
      case "short" -> (short) integer;
      case "integer" -> (int) integer;
      case "long" -> random.nextInt(8) == 0 ? Long.MIN_VALUE : integer;
      case "float" -> (float) real;
      case "double" -> real;
      case "string" -> createText();
      case "binary" -> BigInteger.valueOf(integer).pow(random.nextInt(5)).toByteArray();
      case "date" -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
      case "timestamp" -> instant;
      case "timestamp_ntz" -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      case "interval day to second" -> Duration.of(integer >> 8, ChronoUnit.MICROS);
      case "interval year to month" -> Period.ofMonths((short) integer);
      default -> createDecimal((DecimalType) type);
    };
  }

  /** Some are longer than the bounds that Iceberg (16), Delta (32) and Parquet (4,096) keep. */
  private String createText() {
    int prefixLength = pickItem(List.of(0, 0, 0, 15, 31, 40, 5000));
    return pickItem(TEXT_PARTS).repeat(prefixLength)
        + String.join(
            "", Stream.generate(() -> pickItem(TEXT_PARTS)).limit(random.nextInt(4)).toList());
  }

  private BigDecimal createDecimal(DecimalType type) {
    BigInteger magnitude =
        new BigInteger(random.nextInt(160), random).mod(BigInteger.TEN.pow(type.precision()));
    return new BigDecimal(random.nextBoolean() ? magnitude : magnitude.negate(), type.scale());
  }
}
