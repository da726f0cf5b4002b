package dev.longshore.core.options;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of a timestamp option, with an optional zone. */
public record TimestampOption(LocalDateTime time, @Nullable ZoneId zone) {
  static final String TYPE = "a time such as 2025-03-01 14:30:00";

  private static final Pattern PATTERN =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)\\s*(.+)?)?");

  /**
   * Throws {@link IllegalArgumentException} or {@link DateTimeException} if {@code text} is
   * invalid.
   */
  public static TimestampOption parse(String text) {
    Matcher parts = PATTERN.matcher(text.strip());
    ValueParsers.checkArgument(parts.matches());
    String timeOfDay = Objects.requireNonNullElse(parts.group(2), "00:00");
    return new TimestampOption(
        LocalDateTime.parse(parts.group(1) + "T" + timeOfDay),
        parts.group(3) == null ? null : ZoneId.of(parts.group(3), ZoneId.SHORT_IDS));
  }

  public long toEpochMillis(ZoneId defaultZone) {
    return time.atZone(Objects.requireNonNullElse(zone, defaultZone)).toInstant().toEpochMilli();
  }
}
