package dev.longshore.format.value;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.SessionSettings;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * The options and session settings that determine how text is parsed into values.
 *
 * @param prefersLocalTimes whether a time without a zone is inferred as {@code TIMESTAMP_NTZ}
 * @param conversion the conversion for fields without a hint
 */
public record ValueSettings(
    Options options, ZoneId zone, boolean prefersLocalTimes, Conversion conversion)
    implements Serializable {

  /** How much of a value's text a conversion may discard. */
  public enum Conversion {
    /** Nothing. This applies to inferred types, which the user has not chosen. */
    EXACT,
    /** What a declared or hinted type cannot represent, such as leading zeros or nanoseconds. */
    DECLARED,
    /** Also extra decimal places and a date's time of day, as in Spark. */
    ROUNDING
  }

  /** The settings for inference. */
  public static ValueSettings of(SessionSettings settings, Options options) {
    return of(settings, options, Conversion.EXACT);
  }

  /** Validates the date patterns, so that an invalid one fails before any task runs. */
  public static ValueSettings of(SessionSettings settings, Options options, Conversion conversion) {
    ZoneId zone =
        options
            .find(SourceOptions.TIME_ZONE)
            .orElseGet(() -> DateTimeUtils.getZoneId(settings.getTimeZoneId()));
    boolean prefersLocalTimes =
        settings.get("spark.sql.timestampType", "TIMESTAMP_LTZ").equalsIgnoreCase("TIMESTAMP_NTZ");
    ValueSettings values =
        new ValueSettings(options, zone.normalized(), prefersLocalTimes, conversion);
    DateTimeReaders.checkPatterns(values);
    return values;
  }

  Locale getLocale() {
    return options.find(FormatOptions.LOCALE).orElse(Locale.US);
  }
}
