package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Applies the options that concern a cell's text. */
final class CellFormatter {
  private final DateTimeFormatter dates;
  private final DateTimeFormatter timestamps;
  private final byte @Nullable [] nullValue;

  CellFormatter(Options options) {
    dates = createFormatter(options, FormatOptions.DATE_FORMAT, DateTimeFormatter.ISO_LOCAL_DATE);
    timestamps =
        createFormatter(
            options, FormatOptions.TIMESTAMP_NTZ_FORMAT, DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    nullValue =
        options.find(FormatOptions.NULL_VALUE).map(text -> text.getBytes(UTF_8)).orElse(null);
  }

  static void checkPatterns(Options options) {
    createFormatter(options, FormatOptions.DATE_FORMAT, DateTimeFormatter.ISO_LOCAL_DATE);
    createFormatter(options, FormatOptions.TIMESTAMP_NTZ_FORMAT, DateTimeFormatter.ISO_LOCAL_DATE);
  }

  /** Whether the cell's text or error equals {@code nullValue}. */
  boolean isNull(Cell cell) {
    return nullValue != null && Arrays.equals(nullValue, cell.storedText());
  }

  /** The value for a {@code STRING} column, in UTF-8. */
  byte[] formatCell(Cell cell) {
    if (!cell.isTemporal()) {
      return cell.toBytes();
    }
    return cell.toDateTime()
        .format(cell.kind() == Cell.Kind.DATE ? dates : timestamps)
        .getBytes(UTF_8);
  }

  private static DateTimeFormatter createFormatter(
      Options options, Option<String> option, DateTimeFormatter defaultFormatter) {
    String pattern = options.find(option).orElse(null);
    if (pattern == null) {
      return defaultFormatter;
    }
    try {
      DateTimeFormatter formatter =
          DateTimeFormatter.ofPattern(
              pattern, options.find(FormatOptions.LOCALE).orElse(Locale.US));
      formatter.formatTo(LocalDate.EPOCH.atStartOfDay(), new StringBuilder());
      return formatter;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "Cannot use '%s' for %s: it must be a pattern without a time zone, such as dd.MM.yyyy."
              .formatted(pattern, option),
          e);
    }
  }
}
