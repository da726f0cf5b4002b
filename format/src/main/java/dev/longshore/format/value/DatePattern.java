package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date pattern that inference can detect. A value may continue with a time of day, in ISO 8601 or
 * 12-hour form. Values are rewritten as ISO 8601, so that one parser validates and converts them.
 */
final class DatePattern {
  /** Both orders of day and month are listed, so that only the values can decide between them. */
  static final List<String> DETECTABLE =
      List.of(
          "yyyy/M/d",
          "yyyy.M.d",
          "d/M/yyyy",
          "M/d/yyyy",
          "d.M.yyyy",
          "M.d.yyyy",
          "d-M-yyyy",
          "M-d-yyyy",
          "d[.] [MMMM][MMM] yyyy",
          "d-MMM-yyyy",
          "d/MMM/yyyy",
          "[MMMM][MMM] d[,] yyyy",
          "d/M/yy",
          "M/d/yy",
          "dd.MM.yy",
          "d-MMM-yy");

  /** Rejects most other text before any formatter, and its locale data, is loaded. */
  private static final Pattern DATE_PREFIX =
      Pattern.compile(
          "(?:\\d{1,4}[-/.]\\d\\d?[-/.]|\\d\\d?\\.?[-/ ]\\p{L}{3,}\\.?[-/ ]|\\p{L}{3,}\\.? \\d\\d?,? )\\d");

  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:,? |T)(\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:\\h?([AP])M\\b)?(.*)");

  private static final int MIN_TEXT_LENGTH = 6;
  private static final int MAX_TEXT_LENGTH = 100;

  /** Later years are more likely build numbers, as in {@code 6.1.7601}. */
  private static final int MAX_YEAR = 2999;

  private static final int END_OF_TIME_YEAR = 9999;

  private final DateTimeFormatter formatter;

  DatePattern(String pattern, Locale locale) {
    this.formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .toFormatter(locale);
  }

  /** Whether the pattern leaves the century open. It is then suggested, but never applied. */
  static boolean hasTwoDigitYear(String pattern) {
    return !pattern.contains("yyyy");
  }

  /** Decodes the text if it could match a detectable pattern; otherwise returns null. */
  static @Nullable String decodeCandidate(byte[] text, int from, int to) {
    if (to - from < MIN_TEXT_LENGTH || to - from > MAX_TEXT_LENGTH) {
      return null;
    }
    String value = new String(text, from, to - from, UTF_8);
    return DATE_PREFIX.matcher(value).lookingAt() ? value : null;
  }

  /** Adapts a reader of ISO 8601 so that it also reads this pattern. */
  ValueReader adaptReader(ValueReader isoReader) {
    return (text, from, to, column, row) -> {
      String value = decodeCandidate(text, from, to);
      byte[] iso = value == null ? null : toIsoText(value);
      return iso == null
          ? isoReader.read(text, from, to, column, row)
          : isoReader.read(iso, 0, iso.length, column, row);
    };
  }

  /** Returns the value in ISO 8601 syntax, with unvalidated fields; null if it does not match. */
  byte @Nullable [] toIsoText(String value) {
    ParsePosition position = new ParsePosition(0);
    TemporalAccessor date = formatter.parseUnresolved(value, position);
    if (date == null || !date.isSupported(ChronoField.MONTH_OF_YEAR)) {
      return null;
    }
    long year = date.getLong(ChronoField.YEAR_OF_ERA);
    String time = toIsoTime(value.substring(position.getIndex()));
    if (time == null || (year > MAX_YEAR && year != END_OF_TIME_YEAR)) {
      return null;
    }
    String paddedYear = Long.toString(10_000 + year).substring(1);
    long month = date.getLong(ChronoField.MONTH_OF_YEAR);
    long day = date.getLong(ChronoField.DAY_OF_MONTH);
    return (paddedYear + '-' + month + '-' + day + time).getBytes(UTF_8);
  }

  private static @Nullable String toIsoTime(String suffix) {
    if (suffix.isEmpty()) {
      return "";
    }
    Matcher time = TIME.matcher(suffix);
    if (!time.matches()) {
      return null;
    }
    int hour = Integer.parseInt(time.group(1));
    if (time.group(3) != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (time.group(3).equalsIgnoreCase("P") ? 12 : 0);
    }
    return "T" + hour + time.group(2) + time.group(4);
  }
}
