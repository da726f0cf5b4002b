package dev.longshore.table.write;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.value.MutableColumnVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.ShortType;

/** Converts between Spark's internal values and those that {@link DataFile} lists. */
final class ScalarValues {
  private ScalarValues() {}

  /** Returns the value of a row that is not null. */
  static Object readValue(MutableColumnVector vector, int row, DataType type, ScalarKind kind) {
    return switch (kind) {
      case BOOLEAN -> vector.getBoolean(row);
      case BYTE, SHORT, INT -> vector.getInt(row);
      case LONG -> vector.getLong(row);
      case FLOAT -> vector.getFloat(row);
      case DOUBLE -> vector.getDouble(row);
      case DECIMAL -> readDecimal(vector, row, ((DecimalType) type).scale());
      case STRING -> requireNonNull(vector.getUTF8String(row)).toString();
      case BINARY -> requireNonNull(vector.getBinary(row));
      case VOID, OTHER -> throw new IllegalArgumentException("Cannot partition by " + type.sql());
    };
  }

  private static BigDecimal readDecimal(MutableColumnVector vector, int row, int scale) {
    return vector.getKinds()[row] == MutableColumnVector.NUMBER
        ? BigDecimal.valueOf(vector.getLong(row), scale)
        : new BigDecimal(new BigInteger(vector.getBinary(row)), scale);
  }

  /** {@code value} must not be a string. */
  static Object toSparkValue(Object value, DataType type) {
    if (value instanceof BigDecimal decimal) {
      return Decimal.apply(decimal);
    } else if (type instanceof ByteType) {
      return ((Integer) value).byteValue();
    } else if (type instanceof ShortType) {
      return ((Integer) value).shortValue();
    }
    return value;
  }
}
