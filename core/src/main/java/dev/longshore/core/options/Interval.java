package dev.longshore.core.options;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A calendar interval such as {@code 14 days}, {@code 1 month} or {@code 1 hour 30 minutes}. */
public record Interval(int months, Duration duration) implements Serializable {
  private static final Pattern PART =
      Pattern.compile("\\s*(\\d{1,12}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
  private static final int MAX_YEARS = 1000;

  /** Throws {@link IllegalArgumentException} if {@code text} is not a valid interval. */
  public static Interval parse(String text) {
    String parts = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s", "");
    Matcher part = PART.matcher(parts);
    double months = 0;
    double millis = 0;
    int end = 0;
    do {
      ValueParsers.checkArgument(part.region(end, parts.length()).lookingAt());
      double count = Double.parseDouble(part.group(1));
      switch (part.group(2)) {
        case "year", "years" -> months += 12 * count;
        case "month", "months" -> months += count;
        default -> millis += count * parseUnit(part.group(2)).toMillis();
      }
      end = part.end();
    } while (end < parts.length());
    ValueParsers.checkArgument(months == Math.rint(months) && months <= 12 * MAX_YEARS);
    ValueParsers.checkArgument(millis <= Duration.ofDays(366L * MAX_YEARS).toMillis());
    return new Interval((int) months, Duration.ofMillis(Math.round(millis)));
  }

  private static Duration parseUnit(String name) {
    return switch (name) {
      case "week", "weeks", "w" -> Duration.ofDays(7);
      case "day", "days", "d" -> Duration.ofDays(1);
      case "hour", "hours", "h" -> Duration.ofHours(1);
      case "minute", "minutes", "min", "m" -> Duration.ofMinutes(1);
      case "second", "seconds", "sec", "s" -> Duration.ofSeconds(1);
      case "millisecond", "milliseconds", "ms" -> Duration.ofMillis(1);
      default -> throw new IllegalArgumentException("Unknown unit " + name);
    };
  }

  /** Adds this interval to {@code epochMillis}, with calendar months in UTC. */
  public long addTo(long epochMillis) {
    return shiftMonths(epochMillis, months) + duration.toMillis();
  }

  public long subtractFrom(long epochMillis) {
    return shiftMonths(epochMillis, -months) - duration.toMillis();
  }

  /** Returns the length with 30 days per month, for rates and comparisons. */
  public long toApproximateMillis() {
    return duration.plusDays(30L * months).toMillis();
  }

  private static long shiftMonths(long epochMillis, int count) {
    return count == 0
        ? epochMillis
        : Instant.ofEpochMilli(epochMillis)
            .atZone(ZoneOffset.UTC)
            .plusMonths(count)
            .toInstant()
            .toEpochMilli();
  }
}
