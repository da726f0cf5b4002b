package dev.longshore.cli.console;

import dev.longshore.core.options.Interval;
import dev.longshore.core.options.TimestampOption;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses duration and timestamp arguments. */
public final class Converters {
  private Converters() {}

  /** Parses a duration, such as {@code 1h} or {@code 2 days}. */
  public static final class DurationConverter implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Duration.ofMillis(Interval.parse(text).toApproximateMillis());
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "'%s' is not a duration, such as 90s, 1h or 2d.".formatted(text));
      }
    }
  }

  /** Parses a timestamp (UTC by default), or a duration relative to the current time. */
  public static final class InstantConverter implements ITypeConverter<Instant> {
    @Override
    public Instant convert(String text) {
      try {
        return Instant.ofEpochMilli(
            text.contains("-")
                ? TimestampOption.parse(text).toEpochMillis(ZoneOffset.UTC)
                : Interval.parse(text).subtractFrom(System.currentTimeMillis()));
      } catch (IllegalArgumentException | DateTimeException e) {
        throw new TypeConversionException(
            "'%s' is not a timestamp, such as 2025-03-01T14:30, or an age, such as 2d."
                .formatted(text));
      }
    }
  }
}
