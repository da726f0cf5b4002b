package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.longshore.format.rescue.RescuedFields;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * A cell that has a value. For a formula, that is its stored result.
 *
 * @param number the value of a number; for a date or timestamp, local milliseconds since 1970
 * @param storedText the value in UTF-8, if {@code number} does not determine it
 */
record Cell(int column, Kind kind, double number, byte @Nullable [] storedText) {
  /** The type of a value. A time of day or a duration is text. */
  enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    /** An error such as {@code #N/A}, a formula without a result, or a date that does not exist. */
    ERROR
  }

  static final long MILLIS_PER_DAY = 86_400_000;

  /** Excel keeps 15 significant digits. */
  static final int PRECISION = 15;

  private static final double MAX_EXACT_INTEGER = 1e15;
  private static final double MIN_PLAIN_NUMBER = 1e-20;
  private static final double MAX_PLAIN_NUMBER = 1e38;

  static Cell ofText(int column, Kind kind, String text) {
    return new Cell(column, kind, 0, text.getBytes(UTF_8));
  }

  static Cell ofBoolean(int column, boolean value) {
    return ofText(column, Kind.BOOLEAN, String.valueOf(value));
  }

  /** Whether this is a number that a {@code long} represents exactly. */
  boolean isSmallInteger() {
    return kind == Kind.NUMBER && Math.abs(number) < MAX_EXACT_INTEGER && number == (long) number;
  }

  boolean isTemporal() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  boolean hasTimeOfDay() {
    return isTemporal() && (long) number % MILLIS_PER_DAY != 0;
  }

  /** Whether this is text that consists of white space. */
  boolean isBlank() {
    if (kind != Kind.TEXT || storedText == null) {
      return false;
    }
    for (byte value : storedText) {
      if (value < 0 || value > ' ') {
        return false;
      }
    }
    return true;
  }

  LocalDateTime toDateTime() {
    long millis = (long) number;
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(millis, 1000), Math.floorMod(millis, 1000) * 1_000_000, ZoneOffset.UTC);
  }

  /** The value in UTF-8: a number in its shortest exact form, and a date in ISO 8601. */
  byte[] toBytes() {
    return storedText != null ? storedText : toText().getBytes(UTF_8);
  }

  String toText() {
    if (storedText != null) {
      return new String(storedText, UTF_8);
    } else if (isTemporal()) {
      return toDateTime()
          .format(
              kind == Kind.DATE
                  ? DateTimeFormatter.ISO_LOCAL_DATE
                  : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    }
    return isSmallInteger() ? Long.toString((long) number) : formatDouble(number);
  }

  String toJson() {
    return kind == Kind.NUMBER || kind == Kind.BOOLEAN
        ? toText()
        : RescuedFields.quoteString(toText());
  }

  private static String formatDouble(double value) {
    // Double.toString is not always the shortest form before JDK 19.
    String shortest = NumberOutput.toString(value, true);
    double magnitude = Math.abs(value);
    return shortest.indexOf('E') > 0
            && magnitude >= MIN_PLAIN_NUMBER
            && magnitude < MAX_PLAIN_NUMBER
        ? new BigDecimal(shortest).stripTrailingZeros().toPlainString()
        : shortest;
  }
}
