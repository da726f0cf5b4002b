package dev.longshore.format.typed;

import dev.longshore.format.schema.TypePromotion;
import dev.longshore.format.typed.ValueConverter.Checked;
import dev.longshore.format.typed.ValueConverter.Lossless;
import dev.longshore.format.typed.ValueConverter.Mismatch;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** Creates the converters between scalar types. A value is stored exactly, or it is rescued. */
record ScalarConverters(boolean isDeclared, boolean isHinted, boolean isRescueEnabled) {
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
  private static final int NANOS_PER_MICRO = 1000;

  ValueConverter createConverter(DataType stored, DataType column) {
    if (stored instanceof LogicalType logical) {
      return createLogicalConverter(logical, column);
    } else if (stored.equals(column)
        || (stored instanceof StringType && column instanceof StringType)) {
      return Lossless.IDENTITY;
    } else if (stored instanceof NullType || isReadAsUtc(stored, column)) {
      return new Lossless(value -> value);
    } else if (isUserType() && stored instanceof BinaryType && column instanceof StringType) {
      return new Lossless(bytes -> UTF8String.fromBytes((byte[]) bytes));
    } else if (isHinted && isRescueEnabled) {
      // As in Auto Loader, a hint does not cast.
      return new Mismatch(stored);
    } else if (TypePromotion.canPromote(stored, column)) {
      return new Lossless(createCast(column));
    } else if (stored instanceof NumericType
        && !(stored instanceof FloatType)
        && column instanceof DoubleType) {
      return new Checked(stored, createCast(column), ScalarConverters::isExactDouble, false);
    } else if (stored instanceof DoubleType && column instanceof LongType && !isUserType()) {
      // pandas writes an integer column as doubles whenever it has a null.
      return new Checked(stored, createCast(column), value -> isExactLong((Double) value), false);
    }
    return new Mismatch(stored);
  }

  private ValueConverter createLogicalConverter(LogicalType stored, DataType column) {
    DataType inferred = stored.getColumnType();
    LogicalType.Kind kind = stored.getKind();
    if (kind == LogicalType.Kind.TIMESTAMP
        && (column.equals(inferred) || isReadAsUtc(inferred, column))) {
      return createTruncatingConverter(
          stored,
          value -> DateTimeUtils.instantToMicros((Instant) stored.decodeValue(value)),
          value ->
              ((Instant) stored.decodeValue(value)).get(ChronoField.NANO_OF_SECOND)
                      % NANOS_PER_MICRO
                  == 0);
    } else if (kind == LogicalType.Kind.TIME
        && (column.equals(inferred) || LogicalType.isSparkTime(column))) {
      // Spark's TIME holds nanoseconds, with microsecond precision.
      long factor = column.equals(inferred) ? 1 : NANOS_PER_MICRO;
      return createTruncatingConverter(
          stored,
          value -> (Long) stored.decodeValue(value) / NANOS_PER_MICRO * factor,
          value -> (Long) stored.decodeValue(value) % NANOS_PER_MICRO == 0);
    } else if (column.equals(LogicalType.toPhysicalType(stored))) {
      return Lossless.IDENTITY;
    } else if (kind != LogicalType.Kind.VALUE) {
      return isUserType() && column instanceof StringType
          ? new Lossless(value -> UTF8String.fromString(stored.formatValue(value)))
          : new Mismatch(stored);
    }
    ValueConverter decoded = createConverter(inferred, column);
    if (decoded instanceof Lossless lossless) {
      return new Lossless(value -> lossless.conversion().apply(stored.decodeValue(value)));
    }
    return decoded instanceof Checked checked
        ? new Checked(
            stored,
            value -> checked.conversion().apply(stored.decodeValue(value)),
            value -> checked.isExact().test(stored.decodeValue(value)),
            false)
        : new Mismatch(stored);
  }

  /** Without rescue, a type that the user chose discards nanoseconds, as it does for text. */
  private ValueConverter createTruncatingConverter(
      LogicalType stored, UnaryOperator<Object> conversion, Predicate<Object> isExact) {
    return isUserType() && !isRescueEnabled
        ? new Lossless(conversion)
        : new Checked(stored, conversion, isExact, true);
  }

  private boolean isUserType() {
    return isDeclared || isHinted;
  }

  /** Many writers store UTC timestamps without the UTC flag; Spark reads them as UTC on request. */
  private boolean isReadAsUtc(DataType stored, DataType column) {
    return isUserType() && stored instanceof TimestampNTZType && column instanceof TimestampType;
  }

  /** A decimal is exact if the shortest representation of its {@code double} equals it. */
  private static boolean isExactDouble(Object value) {
    return value instanceof Decimal decimal
        ? BigDecimal.valueOf(decimal.toDouble()).compareTo(decimal.toJavaBigDecimal()) == 0
        : TypePromotion.isExactDouble(((Number) value).longValue());
  }

  private static boolean isExactLong(double value) {
    return Double.compare((double) (long) value, value) == 0 && (long) value != Long.MAX_VALUE;
  }

  private static UnaryOperator<Object> createCast(DataType column) {
    if (column instanceof DecimalType type) {
      return value ->
          Decimal.apply(
              value instanceof Decimal decimal
                  ? decimal.toJavaBigDecimal()
                  : BigDecimal.valueOf(((Number) value).longValue()),
              type.precision(),
              type.scale());
    } else if (column instanceof TimestampNTZType) {
      return days -> Math.multiplyExact(MICROS_PER_DAY, (int) days);
    } else if (column instanceof DoubleType) {
      return value ->
          value instanceof Decimal decimal ? decimal.toDouble() : ((Number) value).doubleValue();
    } else if (column instanceof LongType) {
      return value -> ((Number) value).longValue();
    } else if (column instanceof IntegerType) {
      return value -> ((Number) value).intValue();
    }
    return value -> ((Number) value).shortValue();
  }
}
