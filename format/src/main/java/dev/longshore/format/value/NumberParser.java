package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.longshore.format.input.ByteSearch;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * Parses a sign, digits, a decimal point, digits and an exponent, and describes the last number
 * parsed. Reading and inference share it, and invalid text throws no exception.
 */
public final class NumberParser {
  /** Any number of this many digits fits a {@code long}. */
  static final int MAX_LONG_DIGITS = 18;

  static final int MAX_DECIMAL_PRECISION = 38;

  /** Any decimal of this many digits survives a round trip through a normal {@code double}. */
  static final int MAX_DOUBLE_DIGITS = 15;

  /** Without an exponent, text of this length is within the range of normal doubles. */
  private static final int MAX_IN_RANGE_LENGTH = 300;

  /** Leaves a margin for rounding, so that near ties take the exact path. */
  private static final double BELOW_HALF = 0.499999;

  private static final int MAX_TEXT_LENGTH = 1100;
  private static final int MAX_JSON_LENGTH = 100;
  private static final long MAX_EXACT_DOUBLE_INTEGER = 1L << 53;
  private static final int MAX_EXPONENT_DIGITS = 6;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_LONG_DIGITS + 1).toArray();

  /** Up to 1e22, powers of ten are exact as doubles. */
  private static final double[] DOUBLE_POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private long magnitude;
  private int exponent;
  private int digits;
  private int scale;
  private boolean isNegative;
  private boolean hasPoint;
  private boolean hasExponent;
  private boolean hasRedundantPrefix;

  static long getPowerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  static boolean isDigit(int character) {
    return (char) (character - '0') <= 9;
  }

  /** Whether the whole text is a number. */
  boolean parse(byte[] text, int from, int to) {
    return parsePrefix(text, from, to) == to;
  }

  /**
   * Parses the number that starts at {@code from} in the bytes of an input buffer.
   *
   * @return its end, or -1 unless it is a standard JSON number of ordinary length
   */
  public int parseJson(byte[] text, int from) {
    int end = parsePrefix(text, from, Math.min(text.length, from + MAX_JSON_LENGTH));
    return end >= 0
            && end - from < MAX_JSON_LENGTH
            && !hasRedundantPrefix
            && text[isNegative ? from + 1 : from] != '.'
            && (scale > 0 || !hasPoint)
        ? end
        : -1;
  }

  /** Returns the end of the number that starts at {@code from}, or -1 if there is none. */
  private int parsePrefix(byte[] text, int from, int to) {
    int first = skipSign(text, from, to);
    magnitude = 0;
    int point = addDigits(text, first, to);
    hasPoint = point < to && text[point] == '.';
    int position = hasPoint ? addDigits(text, point + 1, to) : point;
    int written = position - first - (hasPoint ? 1 : 0);
    if (written == 0) {
      return -1;
    }
    digits = text[first] > '0' ? written : written - countLeadingZeros(text, first, position);
    scale = hasPoint ? position - point - 1 : 0;
    isNegative = text[from] == '-';
    hasRedundantPrefix = text[from] == '+' || (text[first] == '0' && point - first > 1);
    hasExponent = position < to && (text[position] == 'e' || text[position] == 'E');
    return hasExponent ? parseExponent(text, position, to) : position;
  }

  boolean isInteger() {
    return !hasPoint && !hasExponent;
  }

  boolean isLong() {
    // A magnitude of 19 digits still fits an unsigned long.
    return isInteger()
        && (digits <= MAX_LONG_DIGITS
            || (digits == MAX_LONG_DIGITS + 1
                && (magnitude >= 0 || (isNegative && magnitude == Long.MIN_VALUE))));
  }

  boolean hasPoint() {
    return hasPoint;
  }

  boolean hasExponent() {
    return hasExponent;
  }

  /** Whether it starts like {@code 007} or {@code +47}, which no numeric type can represent. */
  boolean hasRedundantPrefix() {
    return hasRedundantPrefix;
  }

  /** Whether it is a zero with a minus sign, which only floating-point types can represent. */
  boolean isNegativeZero() {
    return isNegative && digits == 0;
  }

  int getExponent() {
    return hasExponent ? exponent : 0;
  }

  /** The number of digits, excluding leading zeros and the exponent. */
  int getPrecision() {
    return digits;
  }

  /** The number of digits between the decimal point and the exponent. */
  int getScale() {
    return scale;
  }

  /** The digits as one signed integer, if they fit. */
  long getUnscaledValue() {
    return isNegative ? -magnitude : magnitude;
  }

  /** The nearest double to {@code text}, which must be the text last parsed. */
  double toDouble(byte[] text, int from, int to) {
    if (hasExponent
        || digits > MAX_LONG_DIGITS
        || magnitude > MAX_EXACT_DOUBLE_INTEGER
        || scale > MAX_LONG_DIGITS) {
      return toDoubleWithCorrection(text, from, to);
    }
    // Both operands are exact, so the division rounds only once.
    double value = magnitude / (double) POWERS_OF_TEN[scale];
    return isNegative ? -value : value;
  }

  /** Avoids a string for the 16 and 17 digits with which programs print doubles. */
  private double toDoubleWithCorrection(byte[] text, int from, int to) {
    double power = findDivisor();
    if (power > 0) {
      double value = divideMagnitude(power);
      if (Math.abs(computeError(value, power))
          < BELOW_HALF * Math.ulp(Math.nextDown(value)) * power) {
        return isNegative ? -value : value;
      }
    }
    return NumberInput.parseDouble(new String(text, from, to - from, ISO_8859_1), true);
  }

  /**
   * Whether a {@code double} preserves every significant digit of {@code text}, which must be the
   * text last parsed: printing the double with that many digits, or in its shortest form, gives the
   * same number. That holds for {@code 0.1} and for whatever a program printed from a double.
   */
  boolean isExactDouble(byte[] text, int from, int to) {
    return (digits <= MAX_DOUBLE_DIGITS && !hasExponent && to - from <= MAX_IN_RANGE_LENGTH)
        || isNearDouble()
        || isPrintedDouble(text, from, to);
  }

  /** A sufficient condition that allocates nothing: a double is within half of the last digit. */
  private boolean isNearDouble() {
    if (digits <= MAX_DOUBLE_DIGITS) {
      return Math.abs(scale - getExponent()) <= MAX_IN_RANGE_LENGTH - MAX_DOUBLE_DIGITS;
    }
    double power = findDivisor();
    return power > 0 && Math.abs(computeError(divideMagnitude(power), power)) < BELOW_HALF;
  }

  /** The power of ten that scales the magnitude; 0 if either cannot be represented exactly. */
  private double findDivisor() {
    int decimalPlaces = scale - getExponent();
    return digits <= MAX_LONG_DIGITS
            && decimalPlaces >= 0
            && decimalPlaces < DOUBLE_POWERS_OF_TEN.length
        ? DOUBLE_POWERS_OF_TEN[decimalPlaces]
        : 0;
  }

  /** The quotient, with one correction for the rounding of the magnitude. */
  private double divideMagnitude(double power) {
    double estimate = magnitude / power;
    return estimate - computeError(estimate, power) / power;
  }

  /** Returns {@code value * power - magnitude} without rounding the product. */
  private double computeError(double value, double power) {
    double product = value * power;
    long integerPart = (long) product;
    return (double) (integerPart - magnitude)
        + (product - (double) integerPart)
        + Math.fma(value, power, -product);
  }

  private boolean isPrintedDouble(byte[] text, int from, int to) {
    if (to - from > MAX_TEXT_LENGTH) {
      return false;
    }
    double value = toDouble(text, from, to);
    if (value == 0 || !Double.isFinite(value)) {
      return digits == 0;
    }
    BigDecimal written = toBigDecimal(text, from, to).stripTrailingZeros();
    if (written.precision() <= MAX_DOUBLE_DIGITS && Math.abs(value) >= Double.MIN_NORMAL) {
      return true;
    }
    // Jackson's shortest form is the same on every JDK, unlike that of Double.toString.
    MathContext precision = new MathContext(written.precision(), RoundingMode.HALF_EVEN);
    return written.compareTo(new BigDecimal(NumberOutput.toString(value, true))) == 0
        || written.compareTo(new BigDecimal(value, precision)) == 0;
  }

  static BigDecimal toBigDecimal(byte[] text, int from, int to) {
    return new BigDecimal(new String(text, from, to - from, ISO_8859_1));
  }

  /** Appends digits to the magnitude, eight at a time, and returns the index after the last. */
  private int addDigits(byte[] text, int from, int to) {
    int position = from;
    int count;
    do {
      long word = ByteSearch.readWord(text, position) ^ 0x3030303030303030L;
      long nonDigits = ((word + 0x7676767676767676L) | word) & 0x8080808080808080L;
      count = Math.min(Long.numberOfTrailingZeros(nonDigits) >>> 3, to - position);
      if (count > 0) {
        // SWAR: combines adjacent digits into groups of two, four and then eight.
        word <<= Long.SIZE - count * Byte.SIZE;
        word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
        word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
        word = (word * 10_000 + (word >>> 32)) & 0xFFFFFFFFL;
        magnitude = magnitude * POWERS_OF_TEN[count] + word;
        position += count;
      }
    } while (count == Long.BYTES);
    return position;
  }

  private static int skipSign(byte[] text, int position, int to) {
    return position < to && (text[position] == '-' || text[position] == '+')
        ? position + 1
        : position;
  }

  private static int countLeadingZeros(byte[] text, int from, int to) {
    int zeros = 0;
    for (int position = from; position < to && text[position] <= '0'; position++) {
      zeros += text[position] == '0' ? 1 : 0;
    }
    return zeros;
  }

  private int parseExponent(byte[] text, int position, int to) {
    int first = skipSign(text, position + 1, to);
    int end = first;
    int value = 0;
    for (; end < to && isDigit(text[end]); end++) {
      value = value * 10 + (text[end] - '0');
    }
    exponent = text[first - 1] == '-' ? -value : value;
    return end > first && end - first <= MAX_EXPONENT_DIGITS ? end : -1;
  }
}
