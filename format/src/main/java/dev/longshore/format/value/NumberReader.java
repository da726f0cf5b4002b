package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.longshore.format.value.ValueSettings.Conversion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;

/** Reads numbers in plain notation as one numeric type. Not thread-safe. */
public final class NumberReader implements ValueReader {
  private static final int MAX_DECIMAL_TEXT_LENGTH = 1000;

  private enum Kind {
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL
  }

  private final NumberParser parser = new NumberParser();
  private final Kind kind;
  private final boolean isExact;
  private final boolean mayRound;

  /** For an integer type, the number of high bits of a {@code long} that it lacks. */
  private final int unusedBits;

  private final int precision;
  private final int scale;

  NumberReader(NumericType type, Conversion conversion) {
    this.kind = getKind(type);
    this.isExact = conversion == Conversion.EXACT;
    this.mayRound = conversion == Conversion.ROUNDING;
    this.unusedBits = Long.SIZE - type.defaultSize() * Byte.SIZE;
    this.precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
    this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  @Override
  public boolean read(byte[] text, int from, int to, MutableColumnVector column, int row) {
    return parser.parse(text, from, to) && storeParsed(text, from, to, column, row);
  }

  /**
   * Reads a number whose end is not known yet, as {@link NumberParser#parseJson} does.
   *
   * @return its end, or -1 if it is invalid or does not fit
   */
  public int readJson(byte[] text, int from, MutableColumnVector column, int row) {
    int end = parser.parseJson(text, from);
    return end >= 0 && storeParsed(text, from, end, column, row) ? end : -1;
  }

  private static Kind getKind(NumericType type) {
    if (type instanceof DecimalType) {
      return Kind.DECIMAL;
    } else if (type instanceof DoubleType) {
      return Kind.DOUBLE;
    }
    return type instanceof FloatType ? Kind.FLOAT : Kind.INTEGER;
  }

  private boolean storeParsed(byte[] text, int from, int to, MutableColumnVector column, int row) {
    if (kind == Kind.INTEGER) {
      return storeInteger(column, row);
    }
    return kind == Kind.DECIMAL
        ? storeDecimal(text, from, to, column, row)
        : storeFloatingPoint(text, from, to, column, row);
  }

  private boolean storeInteger(MutableColumnVector column, int row) {
    long value = parser.getUnscaledValue();
    boolean fits =
        parser.isLong() && !losesSignOrZeros() && (value << unusedBits) >> unusedBits == value;
    if (fits) {
      column.setLong(row, value);
    }
    return fits;
  }

  private boolean storeFloatingPoint(
      byte[] text, int from, int to, MutableColumnVector column, int row) {
    if (isExact && (parser.hasRedundantPrefix() || !parser.isExactDouble(text, from, to))) {
      return false;
    }
    // Parsing a float through a double would round twice.
    double value =
        kind == Kind.FLOAT
            ? NumberInput.parseFloat(new String(text, from, to - from, UTF_8), true)
            : parser.toDouble(text, from, to);
    boolean fits = Double.isFinite(value) && (value != 0 || parser.getPrecision() == 0);
    if (fits) {
      column.setDouble(row, value);
    }
    return fits;
  }

  private boolean storeDecimal(byte[] text, int from, int to, MutableColumnVector column, int row) {
    if (losesSignOrZeros()) {
      return false;
    }
    int padding = scale - parser.getScale();
    if (!parser.hasExponent()
        && padding >= 0
        && parser.getPrecision() + padding <= Math.min(precision, NumberParser.MAX_LONG_DIGITS)) {
      column.setLong(row, parser.getUnscaledValue() * NumberParser.getPowerOfTen(padding));
      return true;
    }
    return to - from <= MAX_DECIMAL_TEXT_LENGTH
        && setDecimal(NumberParser.toBigDecimal(text, from, to), column, row);
  }

  private boolean losesSignOrZeros() {
    return isExact && (parser.hasRedundantPrefix() || parser.isNegativeZero());
  }

  private boolean setDecimal(BigDecimal written, MutableColumnVector column, int row) {
    // The range is checked first, because rescaling 1e999999 or 1e-999999 is very slow.
    BigDecimal value = written.stripTrailingZeros();
    int integerDigits = value.signum() == 0 ? 0 : value.precision() - value.scale();
    if (integerDigits > precision - scale || (value.scale() > scale && !mayRound)) {
      return false;
    }
    BigDecimal bounded =
        integerDigits < -NumberParser.MAX_DECIMAL_PRECISION ? BigDecimal.ZERO : value;
    BigDecimal scaled = bounded.setScale(scale, RoundingMode.HALF_UP);
    if (scaled.precision() > precision) {
      return false;
    } else if (scaled.precision() <= NumberParser.MAX_LONG_DIGITS) {
      column.setLong(row, scaled.unscaledValue().longValue());
    } else {
      column.setBytes(row, scaled.unscaledValue().toByteArray());
    }
    return true;
  }
}
