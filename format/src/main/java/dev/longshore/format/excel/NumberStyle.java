package dev.longshore.format.excel;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a cell's number format says about its number. Excel stores dates and times as days. */
enum NumberStyle {
  NUMBER,
  DATE,
  DATE_TIME,
  TIME,
  /** Elapsed time, such as {@code [h]:mm}. */
  DURATION;

  /** Excel's own limit is 255. */
  private static final int MAX_CODE_LENGTH = 1024;

  /** Quoted and escaped text, padding, and words whose letters are no date fields. */
  private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|general|standard");

  private static final Pattern ELAPSED_FIELD = Pattern.compile("\\[(h+|m+|s+)]");

  /** Colors, conditions, currencies and locales. */
  private static final Pattern BRACKETS = Pattern.compile("\\[[^]]*]");

  /** Digit placeholders, other than those for fractions of a second. */
  private static final Pattern DIGITS = Pattern.compile("[#?]|(?<!s[.,]0{0,8})0");

  /** The formats that a workbook uses without declaring them, including East Asian and Thai. */
  static NumberStyle ofBuiltInFormat(int id) {
    return switch (id) {
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36 -> DATE;
      case 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81 -> DATE;
      case 22, 77 -> DATE_TIME;
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> TIME;
      case 46, 79 -> DURATION;
      default -> NUMBER;
    };
  }

  static NumberStyle ofFormatCode(String code) {
    if (code.length() > MAX_CODE_LENGTH) {
      return NUMBER;
    }
    String section =
        LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").split(";", 2)[0];
    if (ELAPSED_FIELD.matcher(section).find()) {
      return DURATION;
    }
    String fields = BRACKETS.matcher(section).replaceAll("");
    boolean hasDate = fields.contains("y") || fields.contains("d");
    // Some writers leave a unit unquoted, as in "0.00 days".
    if (DIGITS.matcher(fields).find() && !fields.contains("yy")) {
      return NUMBER;
    } else if (fields.contains("h") || fields.contains("s")) {
      return hasDate ? DATE_TIME : TIME;
    }
    return hasDate || fields.contains("m") ? DATE : NUMBER;
  }
}
