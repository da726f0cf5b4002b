package dev.longshore.format.value;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;

/**
 * What a type needs in order to represent a set of numbers exactly.
 *
 * @param integerDigits the maximum number of digits before the decimal point
 * @param scale the maximum number of digits after it
 * @param flags the union of the numbers' properties
 */
record NumericRange(int integerDigits, int scale, int flags) implements Serializable {
  static final NumericRange EMPTY = new NumericRange(0, 0, 0);

  private static final int HAS_INT = 1;
  private static final int HAS_LONG = 1 << 1;
  private static final int NOT_LONG = 1 << 2;
  private static final int NOT_INTEGER = 1 << 3;
  private static final int NOT_DOUBLE = 1 << 4;
  private static final int NOT_DECIMAL = 1 << 5;

  /** The range of {@code NaN} and the infinities. */
  static final NumericRange NON_FINITE =
      new NumericRange(0, 0, NOT_LONG | NOT_INTEGER | NOT_DECIMAL);

  /** Merging this restricts a range to {@code DECIMAL}. */
  static final NumericRange DECIMAL_ONLY = new NumericRange(0, 0, NOT_LONG | NOT_DOUBLE);

  /** The digits that Spark reserves when it promotes {@code INT} or {@code BIGINT} to a decimal. */
  private static final int INT_DIGITS = 10;

  private static final int LONG_DIGITS = 20;

  /** Adds the number that {@code parser} has parsed; returns this instance if nothing changes. */
  NumericRange addNumber(NumberParser parser, byte[] text, int from, int to) {
    int numberFlags = parser.isExactDouble(text, from, to) ? 0 : NOT_DOUBLE;
    if (parser.isNegativeZero()) {
      numberFlags |= NON_FINITE.flags;
    } else if (parser.isLong()) {
      long value = parser.getUnscaledValue();
      numberFlags |= value == (int) value ? HAS_INT : HAS_LONG;
    } else {
      numberFlags |= parser.isInteger() ? NOT_LONG : NOT_LONG | NOT_INTEGER;
    }
    int numberScale = parser.getScale() - parser.getExponent();
    return extendRange(parser.getPrecision() - numberScale, numberScale, numberFlags);
  }

  NumericRange mergeRange(NumericRange other) {
    return extendRange(other.integerDigits, other.scale, other.flags);
  }

  /**
   * The type that Spark would infer if it is exact, or else a decimal, or else {@code STRING}.
   *
   * @param integerType the type of small integers
   */
  DataType toType(DataType integerType, boolean prefersDecimal) {
    DataType integers = hasFlag(HAS_LONG) ? DataTypes.LongType : integerType;
    if (!hasFlag(NOT_LONG)) {
      return integers;
    }
    boolean isDouble = hasFlag(NOT_INTEGER) && !hasFlag(NOT_DOUBLE);
    if (toNarrowestDecimal().isEmpty()) {
      return isDouble ? DataTypes.DoubleType : DataTypes.StringType;
    } else if (hasFlag(NOT_INTEGER) && !prefersDecimal) {
      // A decimal that replaces DOUBLE gets the maximum precision, to accept later values.
      return isDouble
          ? DataTypes.DoubleType
          : new DecimalType(NumberParser.MAX_DECIMAL_PRECISION, scale);
    }
    int reserved = !hasInteger() ? 0 : integers instanceof LongType ? LONG_DIGITS : INT_DIGITS;
    int precision = Math.max(1, Math.max(integerDigits, reserved) + scale);
    return new DecimalType(Math.min(precision, NumberParser.MAX_DECIMAL_PRECISION), scale);
  }

  Optional<DataType> toNarrowestDecimal() {
    long precision = Math.max(1, (long) integerDigits + scale);
    return hasFlag(NOT_DECIMAL) || precision > NumberParser.MAX_DECIMAL_PRECISION
        ? Optional.empty()
        : Optional.of(new DecimalType((int) precision, scale));
  }

  private boolean hasInteger() {
    return hasFlag(HAS_INT | HAS_LONG);
  }

  private boolean hasFlag(int flag) {
    return (flags & flag) != 0;
  }

  private NumericRange extendRange(int otherDigits, int otherScale, int otherFlags) {
    return otherDigits <= integerDigits && otherScale <= scale && (otherFlags & ~flags) == 0
        ? this
        : new NumericRange(
            Math.max(integerDigits, otherDigits), Math.max(scale, otherScale), flags | otherFlags);
  }
}
