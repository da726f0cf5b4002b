package dev.longshore.cli.console;

import dev.longshore.core.store.Location;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Formats values for display. */
public final class Formatters {
  /** Characters that can move the cursor, start an escape sequence or change the text direction. */
  private static final Pattern CONTROL_CHARACTERS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private static final List<String> SIZE_UNITS = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private Formatters() {}

  /** Replaces control characters with Unicode escapes, so that a terminal cannot interpret them. */
  public static String escapeControlCharacters(String text) {
    return CONTROL_CHARACTERS
        .matcher(text)
        .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
  }

  public static String formatStackTrace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace
        .toString()
        .replace("\t", "    ")
        .lines()
        .map(Formatters::escapeControlCharacters)
        .collect(Collectors.joining("\n"));
  }

  public static String formatNumber(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Returns a count with its noun, such as "1 file" or "1,200 files". */
  public static String formatCount(long count, String noun) {
    return formatNumber(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String formatSize(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int power = (int) (Math.log10((double) bytes) / 3);
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, power), SIZE_UNITS.get(power - 1));
  }

  /** Formats a duration in its two largest units. */
  public static String formatDuration(long millis) {
    Duration duration = Duration.ofMillis(Math.max(0, millis));
    if (duration.toDays() > 0) {
      return duration.toDays() + " d " + duration.toHoursPart() + " h";
    } else if (duration.toHours() > 0) {
      return duration.toHours() + " h " + duration.toMinutesPart() + " min";
    } else if (duration.toMinutes() > 0) {
      return duration.toMinutes() + " min " + duration.toSecondsPart() + " s";
    }
    return String.format(Locale.ROOT, "%.1f s", duration.toMillis() / 1000.0);
  }

  /** Formats a timestamp in UTC, truncated to seconds. */
  public static String formatTime(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Formats a location without a trailing slash and, if it is local, without a scheme. */
  public static String formatPath(Location location) {
    return (location.isLocal() ? "/" + location.key() : location.toString())
        .replaceFirst("(?<=.)/$", "");
  }

  /** Formats an enum constant in kebab case, such as {@code not-ingested}. */
  public static String formatEnum(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String formatDollars(double amount) {
    return String.format(Locale.ROOT, "$%,.2f", amount);
  }
}
