package dev.longshore.format.parquet;

import dev.longshore.format.typed.LogicalType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Parquet types that Spark lacks, truncates or cannot decode.
 *
 * @param isSparkFile whether Spark wrote the file, in which case INT96 has no nanoseconds
 */
record ParquetLogicalTypes(
    SQLConf settings, RebaseModeResolver.RebaseModes modes, boolean isSparkFile) {
  private static final int MAX_INT_PRECISION = 9;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  /** Returns the logical type of {@code leaf}, or null if Spark's reader handles it. */
  @Nullable LogicalType findLogicalType(PrimitiveType leaf) {
    LogicalTypeAnnotation annotation = leaf.getLogicalTypeAnnotation();
    PrimitiveTypeName physical = leaf.getPrimitiveTypeName();
    if (physical == PrimitiveTypeName.INT96) {
      return isSparkFile ? null : createInt96Type();
    } else if (annotation
        instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp) {
      boolean isLocal = !timestamp.isAdjustedToUTC() && settings.parquetInferTimestampNTZEnabled();
      return timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
              && !settings.legacyParquetNanosAsLong()
          ? LogicalType.ofEpochNanos(isLocal ? DataTypes.TimestampNTZType : DataTypes.TimestampType)
          : null;
    } else if (annotation instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
      return LogicalType.ofTime(
          switch (time.getUnit()) {
            case MILLIS -> TimeUnit.MILLISECONDS;
            case MICROS -> TimeUnit.MICROSECONDS;
            case NANOS -> TimeUnit.NANOSECONDS;
          });
    } else if (annotation instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      boolean isLong = physical == PrimitiveTypeName.INT64;
      boolean isUnreadable =
          physical == PrimitiveTypeName.BINARY
              || decimal.getPrecision() > DecimalType.MAX_PRECISION()
              || (isLong && decimal.getPrecision() <= MAX_INT_PRECISION);
      return isUnreadable
          ? LogicalType.ofDecimal(
              isLong ? DataTypes.LongType : DataTypes.BinaryType,
              decimal.getPrecision(),
              decimal.getScale())
          : null;
    }
    // Older Parquet libraries lack the classes of some of these annotations.
    return switch (FooterCompatibility.getAnnotationName(leaf)) {
      case "UUID" -> createStringType(ParquetLogicalTypes::formatUuid);
      case "INTERVAL" -> createStringType(ParquetLogicalTypes::formatInterval);
      case "FLOAT16" ->
          LogicalType.of(
              DataTypes.BinaryType,
              DataTypes.FloatType,
              bytes -> decodeFloat16(wrapLittleEndian(bytes).getShort()));
      case "UNKNOWN" ->
          physical == PrimitiveTypeName.INT32
              ? LogicalType.of(DataTypes.IntegerType, DataTypes.NullType, value -> value)
              : null;
      default -> null;
    };
  }

  private LogicalType createInt96Type() {
    scala.Function1<Object, Object> rebase =
        DataSourceUtils.createTimestampRebaseFuncInRead(modes.int96(), "Parquet INT96");
    ZoneId zone = modes.int96Zone();
    return LogicalType.ofTimestamp(
        DataTypes.BinaryType,
        DataTypes.TimestampType,
        bytes -> {
          ByteBuffer buffer = wrapLittleEndian(bytes);
          long nanos = buffer.getLong();
          long micros =
              (Long)
                  rebase.apply(
                      TimeUnit.DAYS.toMicros(buffer.getInt() - JULIAN_DAY_OF_EPOCH)
                          + Math.floorDiv(nanos, 1000));
          return DateTimeUtils.microsToInstant(
                  zone == null ? micros : DateTimeUtils.convertTz(micros, zone, ZoneOffset.UTC))
              .plusNanos(Math.floorMod(nanos, 1000));
        });
  }

  private static LogicalType createStringType(Function<Object, String> formatter) {
    return LogicalType.of(
        DataTypes.BinaryType,
        DataTypes.StringType,
        bytes -> UTF8String.fromString(formatter.apply(bytes)));
  }

  private static String formatUuid(Object bytes) {
    ByteBuffer buffer = ByteBuffer.wrap((byte[]) bytes);
    return new UUID(buffer.getLong(), buffer.getLong()).toString();
  }

  /** Formats unsigned months, days and milliseconds as an ISO 8601 duration. */
  private static String formatInterval(Object bytes) {
    ByteBuffer buffer = wrapLittleEndian(bytes);
    return "P"
        + Integer.toUnsignedString(buffer.getInt())
        + "M"
        + Integer.toUnsignedString(buffer.getInt())
        + "D"
        + Duration.ofMillis(Integer.toUnsignedLong(buffer.getInt())).toString().substring(1);
  }

  /** {@code Float.float16ToFloat} needs Java 20. */
  private static float decodeFloat16(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float magnitude =
        exponent == 0
            ? Math.scalb((float) fraction, -24)
            : Math.scalb((float) (fraction | 0x400), exponent - 25);
    if (exponent == 0x1f) {
      magnitude = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return bits < 0 ? -magnitude : magnitude;
  }

  private static ByteBuffer wrapLittleEndian(Object bytes) {
    return ByteBuffer.wrap((byte[]) bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
