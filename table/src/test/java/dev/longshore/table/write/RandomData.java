package dev.longshore.table.write;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;

/** Random schemas, and rows in which each field has its own cardinality, run length and nulls. */
final class RandomData {
  private static final List<DataType> SCALAR_TYPES =
      List.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.VariantType,
          DataTypes.createDayTimeIntervalType(),
          DataTypes.createYearMonthIntervalType());

  private static final List<Double> SPECIAL_DOUBLES =
      List.of(
          0.0,
          -0.0,
          Double.NaN,
          Double.longBitsToDouble(-1L),
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          Double.MIN_VALUE);

  private static final List<String> TEXT_PARTS =
      List.of("a", "b", "\0", "https://", "é", "\uffff", "😀", "\udbff\udfff", " ");

  private final Random random;

  RandomData(Random random) {
    this.random = random;
  }

  StructType createSchema(int fieldCount, int depth) {
    StructType schema = new StructType();
    for (int index = 0; index < fieldCount; index++) {
      schema = schema.add("f" + index, createType(depth), random.nextInt(5) > 0);
    }
    return schema;
  }

  List<InternalRow> createRows(StructType schema, int rowCount) {
    Supplier<Object> rows = createGenerator(schema, false);
    return Stream.generate(rows).limit(rowCount).map(InternalRow.class::cast).toList();
  }

  private DataType createType(int depth) {
    return switch (random.nextInt(depth > 0 ? 0 : 3, 9)) {
      case 0 -> createSchema(random.nextInt(1, 4), depth - 1);
      case 1 -> DataTypes.createArrayType(createType(depth - 1), random.nextBoolean());
      case 2 -> DataTypes.createMapType(createType(0), createType(depth - 1), random.nextBoolean());
      case 3 -> {
        int precision = random.nextInt(1, 39);
        yield DataTypes.createDecimalType(precision, random.nextInt(precision + 1));
      }
      default -> pickItem(SCALAR_TYPES);
    };
  }

  private Supplier<Object> createGenerator(DataType type, boolean isNullable) {
    double nullShare = isNullable ? pickItem(List.of(0.0, 0.0, 0.001, 0.3, 0.99, 1.0)) : 0;
    Supplier<Object> values = createValueGenerator(type);
    return () -> random.nextDouble() < nullShare ? null : values.get();
  }

  private Supplier<Object> createValueGenerator(DataType type) {
    switch (type) {
      case StructType struct -> {
        List<Supplier<Object>> fields =
            Stream.of(struct.fields())
                .map(field -> createGenerator(field.dataType(), field.nullable()))
                .toList();
        return () -> new GenericInternalRow(fields.stream().map(Supplier::get).toArray());
      }
      case ArrayType array -> {
        Supplier<Object> elements = createGenerator(array.elementType(), array.containsNull());
        return () -> createArray(elements, createLength());
      }
      case MapType map -> {
        Supplier<Object> keys = createGenerator(map.keyType(), false);
        Supplier<Object> values = createGenerator(map.valueType(), map.valueContainsNull());
        return () -> {
          int length = createLength();
          return new ArrayBasedMapData(createArray(keys, length), createArray(values, length));
        };
      }
      default -> {
        return createScalarGenerator(type);
      }
    }
  }

  /** The share of new values may jump, so that a dictionary fills up after some pages. */
  private Supplier<Object> createScalarGenerator(DataType type) {
    double newShare = pickItem(List.of(0.0, 0.001, 0.05, 0.5, 1.0));
    double repeatShare = pickItem(List.of(0.0, 0.0, 0.95));
    double specialShare = pickItem(List.of(0.0, 0.0005, 0.05));
    int uniqueFrom = pickItem(List.of(500, 20_500, Integer.MAX_VALUE));
    List<Object> history = new ArrayList<>();
    return () -> {
      if (history.isEmpty() || history.size() >= uniqueFrom || random.nextDouble() < newShare) {
        history.add(createScalar(type, random.nextDouble() < specialShare));
      } else {
        history.add(random.nextDouble() < repeatShare ? history.getLast() : pickItem(history));
      }
      return history.getLast();
    };
  }

  private Object createScalar(DataType type, boolean isSpecial) {
    long bits = random.nextLong() >> random.nextInt(Long.SIZE);
    long integer = isSpecial ? pickItem(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L)) : bits;
    double real = isSpecial ? pickItem(SPECIAL_DOUBLES) : bits / 8.0;
    return switch (ScalarKind.of(type)) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) integer;
      case SHORT -> (short) integer;
      case INT -> (int) integer;
      case LONG -> integer;
      case FLOAT -> (float) real;
      case DOUBLE -> real;
      case DECIMAL -> createDecimal((DecimalType) type, isSpecial);
      case STRING -> UTF8String.fromString(createText(isSpecial));
      case BINARY -> createBytes(isSpecial);
      case OTHER -> new VariantVal(createBytes(false), new byte[] {1, 0, (byte) bits});
      case VOID -> null;
    };
  }

  private Decimal createDecimal(DecimalType type, boolean isExtreme) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    BigInteger magnitude =
        isExtreme
            ? limit.subtract(BigInteger.ONE)
            : new BigInteger(random.nextInt(128), random).mod(limit);
    BigInteger unscaled = random.nextBoolean() ? magnitude : magnitude.negate();
    return Decimal.apply(new BigDecimal(unscaled, type.scale()), type.precision(), type.scale());
  }

  private String createText(boolean isLong) {
    StringBuilder text = new StringBuilder();
    text.repeat(pickItem(TEXT_PARTS), isLong ? random.nextInt(6000) : 0);
    IntStream.range(0, random.nextInt(12)).forEach(_ -> text.append(pickItem(TEXT_PARTS)));
    return text.toString();
  }

  private byte[] createBytes(boolean isLong) {
    int prefixLength = isLong ? random.nextInt(4000, 4200) : 0;
    byte[] bytes = new byte[prefixLength + random.nextInt(20)];
    random.nextBytes(bytes);
    Arrays.fill(bytes, 0, prefixLength, (byte) (random.nextBoolean() ? 0xff : 0));
    return bytes;
  }

  private int createLength() {
    return random.nextInt(random.nextInt(200) == 0 ? 40 : 4);
  }

  private static GenericArrayData createArray(Supplier<Object> elements, int length) {
    return new GenericArrayData(Stream.generate(elements).limit(length).toArray());
  }

  <T> T pickItem(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
