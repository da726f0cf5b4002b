package dev.longshore.format.typed;

import dev.longshore.format.rescue.RescuedFields;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.util.Base64;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Formats Spark's internal values as JSON, with every digit and every fraction of a second. */
public final class ValueJson {
  private ValueJson() {}

  /** Returns the getter for a nullable value of {@code type} in a row or an array. */
  static scala.Function2<SpecializedGetters, Object, Object> createAccessor(DataType type) {
    return InternalRow.getAccessor(
        type instanceof LogicalType ? LogicalType.toPhysicalType(type) : type, true);
  }

  public static String toJson(@Nullable Object value, DataType type) {
    if (value == null) {
      return "null";
    } else if (type instanceof UserDefinedType<?> custom) {
      return toJson(value, custom.sqlType());
    } else if (type instanceof LogicalType logical && logical.getKind() == LogicalType.Kind.VALUE) {
      return toJson(logical.decodeValue(value), logical.getColumnType());
    } else if (type instanceof StructType struct) {
      return formatObject((InternalRow) value, struct);
    } else if (type instanceof ArrayType array) {
      return formatArray((ArrayData) value, array.elementType());
    } else if (type instanceof MapType map) {
      return formatObject((MapData) value, map);
    }
    String text = formatScalar(value, type);
    return isUnquoted(value, type) ? text : RescuedFields.quoteString(text);
  }

  /** Formats a map key as a JSON member name. */
  static String formatKey(ArrayData keys, int index, DataType type) {
    Object key = createAccessor(type).apply(keys, index);
    boolean isNested =
        !(type instanceof LogicalType)
            && (key instanceof SpecializedGetters || key instanceof MapData);
    return key == null || isNested ? toJson(key, type) : formatScalar(key, type);
  }

  private static String formatObject(InternalRow row, StructType type) {
    RescuedFields members = new RescuedFields();
    for (int i = 0; i < type.fields().length; i++) {
      StructField field = type.fields()[i];
      members.addJson(field.name(), formatElement(row, i, field.dataType()));
    }
    return members.toJson();
  }

  private static String formatObject(MapData map, MapType type) {
    RescuedFields members = new RescuedFields();
    for (int i = 0; i < map.numElements(); i++) {
      members.addJson(
          formatKey(map.keyArray(), i, type.keyType()),
          formatElement(map.valueArray(), i, type.valueType()));
    }
    return members.toJson();
  }

  private static String formatArray(ArrayData array, DataType elementType) {
    StringJoiner elements = new StringJoiner(",", "[", "]");
    for (int i = 0; i < array.numElements(); i++) {
      elements.add(formatElement(array, i, elementType));
    }
    return elements.toString();
  }

  private static String formatElement(SpecializedGetters values, int index, DataType type) {
    return toJson(createAccessor(type).apply(values, index), type);
  }

  /**
   * A variant's text is JSON already. Its type is matched by name, since Spark 3.5 lacks the class.
   */
  private static boolean isUnquoted(Object value, DataType type) {
    if (value instanceof Float || value instanceof Double) {
      return Double.isFinite(((Number) value).doubleValue());
    }
    return type instanceof NumericType
        || value instanceof Boolean
        || type.typeName().equals("variant");
  }

  static String formatScalar(Object value, DataType type) {
    if (type instanceof LogicalType logical) {
      return logical.formatValue(value);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().toPlainString();
    } else if (type.equals(DataTypes.DateType)) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    } else if (type.equals(DataTypes.TimestampType)) {
      return DateTimeUtils.microsToInstant((Long) value).toString();
    } else if (type.equals(DataTypes.TimestampNTZType)) {
      return DateTimeUtils.microsToInstant((Long) value).toString().replace("Z", "");
    } else if (type instanceof DayTimeIntervalType) {
      return IntervalUtils.microsToDuration((Long) value).toString();
    } else if (type instanceof YearMonthIntervalType) {
      return Period.ofMonths((Integer) value).normalized().toString();
    }
    return LogicalType.isSparkTime(type) ? formatTime((Long) value) : value.toString();
  }

  /** Formats nanoseconds since midnight. Unlike {@code LocalTime}, writers allow 24:00:00. */
  static String formatTime(long nanos) {
    Duration time = Duration.ofNanos(nanos);
    return String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%09d",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart(),
            time.toNanosPart())
        .replaceFirst("\\.0+$|(000)+$", "");
  }
}
