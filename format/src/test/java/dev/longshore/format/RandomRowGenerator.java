package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Generates random rows of any schema, including the edge cases of each type. */
record RandomRowGenerator(Random random, List<String> fragments) {
  private static final long SECONDS_IN_TWO_CENTURIES = 200L * 365 * 86_400;

  /** The first column is never null, since a CSV row of nothing but nulls is an empty row. */
  List<Row> generateRows(StructType schema, int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> {
          Object[] values = generateFields(schema);
          values[0] = index;
          return RowFactory.create(values);
        })
        .toList();
  }

  private Object[] generateFields(StructType struct) {
    return Stream.of(struct.fields())
        .map(field -> generateNullableValue(field.dataType()))
        .toArray();
  }

  private Object generateNullableValue(DataType type) {
    return random.nextInt(8) == 0 ? null : generateValue(type);
  }

  private Object generateValue(DataType type) {
    long bits = random.nextLong() >> random.nextInt(Long.SIZE);
    long integer = Seeds.pickOne(random, bits, bits, bits, bits, Long.MIN_VALUE, Long.MAX_VALUE);
    if (type instanceof StructType struct) {
      return RowFactory.create(generateFields(struct));
    } else if (type instanceof ArrayType array) {
      return Stream.generate(() -> generateNullableValue(array.elementType()))
          .limit(integer & 3)
          .toList();
    } else if (type instanceof MapType map) {
      Map<Object, Object> entries = new HashMap<>();
      for (int i = 0; i < (integer & 3); i++) {
        entries.put(pickFragment(), generateNullableValue(map.valueType()));
      }
      return entries;
    } else if (type instanceof DecimalType decimal) {
      BigInteger unscaled = new BigInteger(random.nextInt(decimal.precision() * 3), random);
      return new BigDecimal(integer < 0 ? unscaled.negate() : unscaled, decimal.scale());
    }
    return switch (type.typeName()) {
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) integer;
      case "short" -> (short) integer;
      case "integer" -> (int) integer;
      case "long" -> integer;
      case "float" -> (float) generateDouble(integer);
      case "double" -> generateDouble(integer);
      case "string" -> generateString();
      case "binary" -> (integer + "é").getBytes(UTF_8);
      case "date" -> generateDateTime().toLocalDate();
      case "timestamp" -> generateDateTime().toInstant(ZoneOffset.UTC);
      case "timestamp_ntz" -> generateDateTime();
      case "interval year to month" -> Period.ofMonths((short) integer);
      case "interval day to second" -> Duration.ofMillis((int) integer);
      default -> throw new IllegalArgumentException(type.sql());
    };
  }

  private double generateDouble(long integer) {
    return Seeds.pickOne(
        random,
        integer / 100.0,
        (short) integer / 1000.0,
        random.nextDouble(),
        Double.longBitsToDouble(random.nextLong()),
        Seeds.pickOne(random, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE));
  }

  private LocalDateTime generateDateTime() {
    long second = random.nextLong(-SECONDS_IN_TWO_CENTURIES, SECONDS_IN_TWO_CENTURIES);
    return LocalDateTime.ofEpochSecond(second, random.nextInt(1_000_000) * 1000, ZoneOffset.UTC);
  }

  private String pickFragment() {
    return fragments.get(random.nextInt(fragments.size()));
  }

  private String generateString() {
    return Stream.generate(this::pickFragment)
        .limit(random.nextInt(6))
        .collect(Collectors.joining());
  }
}
