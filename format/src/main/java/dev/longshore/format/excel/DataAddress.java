package dev.longshore.format.excel;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ExcelOptions;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code dataAddress}. Indexes start at 0 and are inclusive.
 *
 * @param hasFirstRow whether the range names its first row, unlike {@code B:F}
 * @param sheet a sheet's name, {@code *} for all, or empty for the first
 */
record DataAddress(
    String sheet,
    boolean hasRange,
    boolean hasFirstRow,
    int firstRow,
    int lastRow,
    int firstColumn,
    int lastColumn) {
  static final int MAX_COLUMNS = 16_384;

  private static final String CELL = "\\$?([A-Z]{1,3})(?:\\$?([1-9]\\d{0,8}))?";
  private static final Pattern RANGE = Pattern.compile(CELL + "(?::" + CELL + ")?");

  static DataAddress parse(String text) {
    // A sheet name cannot contain a colon, but it can contain "!" or look like a cell, as Q1 does.
    int separator = text.lastIndexOf('!');
    Matcher range = RANGE.matcher(text.substring(separator + 1).strip().toUpperCase(Locale.ROOT));
    boolean hasColon = text.indexOf(':') >= 0;
    if (!range.matches() || !(hasColon || (separator >= 0 && range.group(2) != null))) {
      if (hasColon) {
        throw createError(text);
      }
      return new DataAddress(
          unquoteName(text), false, false, 0, Integer.MAX_VALUE, 0, MAX_COLUMNS - 1);
    }
    DataAddress address =
        new DataAddress(
            unquoteName(text.substring(0, Math.max(0, separator))),
            true,
            range.group(2) != null,
            parseRow(range.group(2), 0),
            parseRow(range.group(4), Integer.MAX_VALUE),
            parseColumn(range.group(1)),
            range.group(3) == null ? MAX_COLUMNS - 1 : parseColumn(range.group(3)));
    if (address.firstRow > address.lastRow || address.firstColumn > address.lastColumn) {
      throw createError(text);
    }
    return address;
  }

  /** The column index of a reference such as {@code AB12}; -1 if it has no letters. */
  static int parseColumn(String reference) {
    int number = 0;
    for (int i = 0; i < reference.length() && number <= MAX_COLUMNS; i++) {
      char letter = reference.charAt(i);
      if (letter < 'A' || letter > 'Z') {
        break;
      }
      number = number * 26 + letter - 'A' + 1;
    }
    return number - 1;
  }

  boolean selectsAllSheets() {
    return sheet.equals("*");
  }

  private static int parseRow(@Nullable String digits, int defaultIndex) {
    return digits == null ? defaultIndex : Integer.parseInt(digits) - 1;
  }

  private static String unquoteName(String name) {
    return name.length() >= 2 && name.startsWith("'") && name.endsWith("'")
        ? name.substring(1, name.length() - 1).replace("''", "'")
        : name;
  }

  private static CloudFilesException createError(String text) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_OPTION_VALUE,
        "Cannot use '%s' for %s: it must be a sheet, a range from its top left cell such as A2:D10, or both, as in Orders!A2:D10."
            .formatted(text, ExcelOptions.DATA_ADDRESS));
  }
}
