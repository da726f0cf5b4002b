package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The separators with which numbers are written. Spark removes grouping separators at any position,
 * which turns {@code 12,50} into 1250; here they must delimit complete groups.
 *
 * @param groupingSeparators the accepted characters, of which a number may use one
 * @param rejectsAmbiguous whether {@code 1,234} is rejected, since it could also be a fraction
 */
record NumberNotation(char decimalSeparator, String groupingSeparators, boolean rejectsAmbiguous) {
  private static final String SPACES = " \u00A0\u202F";
  private static final String APOSTROPHES = "'\u2019";
  private static final char UNICODE_MINUS = '\u2212';
  private static final int MAX_TEXT_LENGTH = 1000;

  /** Groups of three digits, or the Indian groups of two before the last. */
  private static final Pattern GROUPED_INTEGER =
      Pattern.compile(
          "[+-]?(?:[1-9]\\d{0,2}(\\D)\\d{3}(?:\\1\\d{3})*+|[1-9]\\d?(?:,\\d\\d(?=,))++,\\d{3})(?!\\d)");

  static final NumberNotation PLAIN = new NumberNotation('.', "", false);
  static final NumberNotation DECIMAL_POINT =
      new NumberNotation('.', "," + SPACES + APOSTROPHES, false);
  static final NumberNotation DECIMAL_COMMA =
      new NumberNotation(',', "." + SPACES + APOSTROPHES, false);

  /** Without a locale, Spark accepts US grouping in {@code DECIMAL} columns. */
  static final NumberNotation DEFAULT_DECIMAL = new NumberNotation('.', ",", true);

  static NumberNotation of(Locale locale) {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    String separator = String.valueOf(symbols.getGroupingSeparator());
    String equivalents =
        SPACES.contains(separator)
            ? SPACES
            : APOSTROPHES.contains(separator) ? APOSTROPHES : separator;
    return new NumberNotation(symbols.getDecimalSeparator(), equivalents, false);
  }

  /** The inverse of {@link #toStoredName}. */
  static NumberNotation fromStoredName(String name) {
    return name.equals(DECIMAL_COMMA.toStoredName()) ? DECIMAL_COMMA : DECIMAL_POINT;
  }

  /** The name of a detected notation in the schema log. */
  String toStoredName() {
    return decimalSeparator == ',' ? "1.234,5" : "1,234.5";
  }

  /** Adapts a reader of plain numbers to this notation. */
  ValueReader adaptReader(ValueReader plainReader) {
    if (equals(PLAIN)) {
      return plainReader;
    }
    return (text, from, to, column, row) -> {
      if (decimalSeparator == '.' && plainReader.read(text, from, to, column, row)) {
        return true;
      }
      byte[] plain = toPlainText(text, from, to);
      return plain != null && plainReader.read(plain, 0, plain.length, column, row);
    };
  }

  /**
   * Returns the text without grouping separators and with a decimal point, or null if it violates
   * this notation. The result need not be a number.
   */
  byte @Nullable [] toPlainText(byte[] text, int from, int to) {
    if (to - from > MAX_TEXT_LENGTH) {
      return null;
    }
    byte[] plain = Arrays.copyOfRange(text, from, to);
    for (int index = 0; index < plain.length; index++) {
      if (plain[index] == decimalSeparator) {
        plain[index] = '.';
      } else if (!NumberParser.isDigit(plain[index]) && plain[index] != '-') {
        return equals(PLAIN) ? plain : removeGrouping(new String(text, from, to - from, UTF_8));
      }
    }
    return plain;
  }

  private byte @Nullable [] removeGrouping(String text) {
    String number = text.replace(UNICODE_MINUS, '-');
    Matcher grouped = GROUPED_INTEGER.matcher(number);
    if (grouped.lookingAt()) {
      String separator = grouped.group(1) == null ? "," : grouped.group(1);
      if (groupingSeparators.contains(separator)) {
        String digits = grouped.group().replace(separator, "");
        if (rejectsAmbiguous
            && digits.length() == number.length() - 1
            && grouped.end() == number.length()) {
          return null;
        }
        number = digits + number.substring(grouped.end());
      }
    }
    return decimalSeparator != '.' && number.indexOf('.') >= 0
        ? null
        : number.replace(decimalSeparator, '.').getBytes(UTF_8);
  }
}
