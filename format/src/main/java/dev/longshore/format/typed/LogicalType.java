package dev.longshore.format.typed;

import dev.longshore.format.schema.StructTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A scalar type of a file that Spark lacks or cannot decode. Readers return its physical values,
 * and {@link ConverterFactory} converts them. It occurs only in file schemas.
 */
public final class LogicalType extends DataType {
  /** What the decoder returns. */
  enum Kind {
    /** An {@link Instant}. */
    TIMESTAMP,
    /** The nanoseconds since midnight. */
    TIME,
    /** A value of the column type. */
    VALUE
  }

  private final Kind kind;
  private final DataType physicalType;
  private final DataType columnType;
  private final UnaryOperator<Object> decoder;

  private LogicalType(
      Kind kind, DataType physicalType, DataType columnType, UnaryOperator<Object> decoder) {
    this.kind = kind;
    this.physicalType = physicalType;
    this.columnType = columnType;
    this.decoder = decoder;
  }

  /** A type whose every value has an exact representation in {@code columnType}. */
  public static LogicalType of(
      DataType physicalType, DataType columnType, UnaryOperator<Object> decoder) {
    return new LogicalType(Kind.VALUE, physicalType, columnType, decoder);
  }

  /** A timestamp with nanosecond precision. */
  public static LogicalType ofTimestamp(
      DataType physicalType, DataType columnType, Function<Object, Instant> decoder) {
    return new LogicalType(Kind.TIMESTAMP, physicalType, columnType, decoder::apply);
  }

  /** A timestamp that is stored as nanoseconds since the epoch. */
  public static LogicalType ofEpochNanos(DataType columnType) {
    return ofTimestamp(
        DataTypes.LongType, columnType, nanos -> Instant.ofEpochSecond(0, (Long) nanos));
  }

  /** A time of day. Its column holds microseconds since midnight, whatever {@code unit} is. */
  public static LogicalType ofTime(TimeUnit unit) {
    DataType physicalType =
        unit == TimeUnit.MILLISECONDS ? DataTypes.IntegerType : DataTypes.LongType;
    return new LogicalType(
        Kind.TIME,
        physicalType,
        DataTypes.LongType,
        count -> unit.toNanos(((Number) count).longValue()));
  }

  /** A decimal stored as an integer or as big-endian bytes; a string if it has over 38 digits. */
  public static LogicalType ofDecimal(DataType physicalType, int precision, int scale) {
    Function<Object, BigDecimal> decoder =
        value ->
            value instanceof byte[] bytes
                ? new BigDecimal(bytes.length == 0 ? BigInteger.ZERO : new BigInteger(bytes), scale)
                : BigDecimal.valueOf(((Number) value).longValue(), scale);
    return precision > DecimalType.MAX_PRECISION()
        ? of(
            physicalType,
            DataTypes.StringType,
            value -> UTF8String.fromString(decoder.apply(value).toPlainString()))
        : of(
            physicalType,
            new DecimalType(precision, scale),
            value -> Decimal.apply(decoder.apply(value), precision, scale));
  }

  /** Returns {@code type} as the reader's vectors hold it. */
  public static DataType toPhysicalType(DataType type) {
    return replaceLogicalTypes(type, logical -> logical.physicalType);
  }

  /** Returns {@code schema} as inference reports it. */
  static StructType toColumnTypes(StructType schema) {
    return (StructType) replaceLogicalTypes(schema, LogicalType::getColumnType);
  }

  /** Whether {@code type} is Spark's {@code TIME}, a class that Spark has only from 4.1. */
  public static boolean isSparkTime(DataType type) {
    return type.typeName().startsWith("time(");
  }

  Kind getKind() {
    return kind;
  }

  DataType getColumnType() {
    return columnType;
  }

  Object decodeValue(Object physicalValue) {
    return decoder.apply(physicalValue);
  }

  /** Formats a physical value with all its digits. */
  String formatValue(Object physicalValue) {
    Object value = decodeValue(physicalValue);
    return switch (kind) {
      case TIMESTAMP ->
          columnType instanceof TimestampType
              ? value.toString()
              : value.toString().replace("Z", "");
      case TIME -> ValueJson.formatTime((Long) value);
      case VALUE -> ValueJson.formatScalar(value, columnType);
    };
  }

  @Override
  public int defaultSize() {
    return physicalType.defaultSize();
  }

  @Override
  public DataType asNullable() {
    return this;
  }

  private static DataType replaceLogicalTypes(
      DataType type, Function<LogicalType, DataType> replacement) {
    if (type instanceof StructType struct) {
      return StructTypes.of(
          Stream.of(struct.fields())
              .map(field ->
                  StructTypes.withType(field, replaceLogicalTypes(field.dataType(), replacement)))
              .toList());
    } else if (type instanceof ArrayType array) {
      return new ArrayType(replaceLogicalTypes(array.elementType(), replacement), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          replaceLogicalTypes(map.keyType(), replacement),
          replaceLogicalTypes(map.valueType(), replacement),
          true);
    }
    return type instanceof LogicalType logical ? replacement.apply(logical) : type;
  }
}
