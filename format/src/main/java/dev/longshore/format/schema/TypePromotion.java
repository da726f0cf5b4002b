package dev.longshore.format.schema;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** The lossless promotions between types. */
public final class TypePromotion {
  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
  private static final int MAX_PRECISION = 38;

  private TypePromotion() {}

  /** Whether {@code to} differs from {@code from} and represents all of its values. */
  public static boolean canPromote(DataType from, DataType to) {
    if (from.equals(to)) {
      return false;
    } else if (INTEGERS.contains(from) && INTEGERS.contains(to)) {
      return INTEGERS.indexOf(from) < INTEGERS.indexOf(to);
    } else if (to instanceof DecimalType wide) {
      return toDecimalType(from)
          .filter(narrow -> narrow.scale() <= wide.scale())
          .filter(narrow -> countIntegerDigits(narrow) <= countIntegerDigits(wide))
          .isPresent();
    } else if (to.equals(DataTypes.DoubleType)) {
      return from.equals(DataTypes.FloatType) || canPromote(from, DataTypes.LongType);
    }
    return from.equals(DataTypes.DateType) && to.equals(DataTypes.TimestampNTZType);
  }

  /**
   * The type to which {@code column} must widen for {@code value}; empty if it need not or cannot.
   */
  public static Optional<DataType> findWiderType(DataType column, DataType value) {
    if (column.equals(value) || canPromote(value, column)) {
      return Optional.empty();
    } else if (canPromote(column, value)) {
      return Optional.of(value);
    } else if (canPromote(column, DataTypes.DoubleType)
        && canPromote(value, DataTypes.DoubleType)) {
      return Optional.of(DataTypes.DoubleType);
    }
    return toDecimalType(column)
        .flatMap(one -> toDecimalType(value).flatMap(other -> findCommonDecimal(one, other)));
  }

  /** Whether a {@code double} represents {@code value} exactly. */
  public static boolean isExactDouble(long value) {
    // Long.MAX_VALUE rounds up to 2^63, which the cast saturates back to Long.MAX_VALUE.
    return (long) (double) value == value && value != Long.MAX_VALUE;
  }

  private static Optional<DataType> findCommonDecimal(DecimalType one, DecimalType other) {
    int scale = Math.max(one.scale(), other.scale());
    int precision = Math.max(countIntegerDigits(one), countIntegerDigits(other)) + scale;
    return precision <= MAX_PRECISION
        ? Optional.of(new DecimalType(precision, scale))
        : Optional.empty();
  }

  private static Optional<DecimalType> toDecimalType(DataType type) {
    if (INTEGERS.contains(type)) {
      return Optional.of(new DecimalType(type.equals(DataTypes.LongType) ? 20 : 10, 0));
    }
    return type instanceof DecimalType decimal ? Optional.of(decimal) : Optional.empty();
  }

  private static int countIntegerDigits(DecimalType type) {
    return type.precision() - type.scale();
  }
}
