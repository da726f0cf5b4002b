package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.format.schema.ProvisionalSchemas;
import dev.longshore.format.value.ValueSettings.Conversion;
import java.time.ZoneId;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.DateFormatter;
import org.apache.spark.sql.catalyst.util.LegacyDateFormats;
import org.apache.spark.sql.catalyst.util.TimestampFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Creates readers of dates and timestamps. A column's detected pattern takes precedence, then the
 * pattern option, which Spark's formatter parses, then ISO 8601.
 */
final class DateTimeReaders {
  /** Spark's formatter accepts more than six fraction digits, and truncates them. */
  private static final String SUB_MICRO_PATTERN = "SSSSSSS";

  private static final Pattern SUB_MICRO_DIGITS = Pattern.compile("[.,]\\d{6}0*+[1-9]");

  private final ValueSettings settings;
  private final Conversion conversion;
  private final @Nullable String detectedPattern;
  private final IsoDateTimeParser iso = new IsoDateTimeParser();

  DateTimeReaders(ValueSettings settings, Conversion conversion, @Nullable String detectedPattern) {
    this.settings = settings;
    this.conversion = conversion;
    this.detectedPattern = detectedPattern;
  }

  static void checkPatterns(ValueSettings settings) {
    DateTimeReaders readers = new DateTimeReaders(settings, settings.conversion(), null);
    readers.createDateReader();
    readers.createTimestampReader();
    readers.createLocalTimestampReader();
  }

  ValueReader createDateReader() {
    // Inference takes even midnight for a timestamp.
    boolean acceptsMidnight = !ProvisionalSchemas.isProvisional(settings.options());
    return createReader(
        FormatOptions.DATE_FORMAT,
        pattern ->
            DateFormatter.apply(
                    pattern, settings.getLocale(), LegacyDateFormats.FAST_DATE_FORMAT(), true)
                ::parse,
        switch (conversion) {
          case EXACT ->
              () ->
                  (!iso.hasTime() || (acceptsMidnight && iso.isMidnight()))
                      && iso.isExactLocalTime()
                      && !iso.hasZone();
          case DECLARED -> iso::isMidnight;
          case ROUNDING -> () -> true;
        },
        iso::getEpochDay);
  }

  ValueReader createTimestampReader() {
    ZoneId zone = settings.zone();
    return createReader(
        FormatOptions.TIMESTAMP_FORMAT,
        pattern -> createFormatter(pattern)::parse,
        () -> conversion != Conversion.EXACT || iso.isExactInstant(zone),
        () -> iso.getInstantMicros(zone));
  }

  ValueReader createLocalTimestampReader() {
    return createReader(
        FormatOptions.TIMESTAMP_NTZ_FORMAT,
        pattern -> {
          TimestampFormatter formatter = createFormatter(pattern);
          return text -> formatter.parseWithoutTimeZone(text, false);
        },
        () -> !iso.hasZone() && (conversion != Conversion.EXACT || iso.isExactLocalTime()),
        iso::getLocalMicros);
  }

  private TimestampFormatter createFormatter(String pattern) {
    return TimestampFormatter.apply(
        pattern, settings.zone(), settings.getLocale(), LegacyDateFormats.FAST_DATE_FORMAT(), true);
  }

  private ValueReader createReader(
      Option<String> patternOption,
      Function<String, ValueReaders.SparkParser> parserFactory,
      BooleanSupplier acceptsIso,
      LongSupplier isoValue) {
    ValueReader isoReader =
        (text, from, to, column, row) -> {
          boolean fits = iso.parse(text, from, to) && acceptsIso.getAsBoolean();
          if (fits) {
            column.setLong(row, isoValue.getAsLong());
          }
          return fits;
        };
    String pattern = settings.options().find(patternOption).orElse(null);
    // A hint together with the option overrides a stored pattern.
    if (detectedPattern != null && (pattern == null || conversion == Conversion.EXACT)) {
      return new DatePattern(detectedPattern, settings.getLocale()).adaptReader(isoReader);
    } else if (pattern == null) {
      return isoReader;
    }
    ValueReader sparkReader =
        ValueReaders.adaptSparkParser(compilePattern(patternOption, pattern, parserFactory));
    ValueReader patternReader =
        conversion == Conversion.EXACT && pattern.contains(SUB_MICRO_PATTERN)
            ? (text, from, to, column, row) ->
                !SUB_MICRO_DIGITS.matcher(new String(text, from, to - from, UTF_8)).find()
                    && sparkReader.read(text, from, to, column, row)
            : sparkReader;
    return settings.options().get(FormatOptions.DATE_TIME_FALLBACK)
        ? (text, from, to, column, row) ->
            patternReader.read(text, from, to, column, row)
                || isoReader.read(text, from, to, column, row)
        : patternReader;
  }

  private static ValueReaders.SparkParser compilePattern(
      Option<String> option, String pattern, Function<String, ValueReaders.SparkParser> parser) {
    try {
      return parser.apply(pattern);
    } catch (RuntimeException e) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "Cannot use '%s' for %s: it must be a Spark pattern such as dd.MM.yyyy HH:mm."
              .formatted(pattern, option),
          e);
    }
  }
}
