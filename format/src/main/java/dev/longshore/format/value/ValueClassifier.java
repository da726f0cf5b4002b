package dev.longshore.format.value;

import static dev.longshore.format.value.ValueSummary.ANY_CONFIGURED_TIME;
import static dev.longshore.format.value.ValueSummary.ANY_NUMBER;
import static dev.longshore.format.value.ValueSummary.ANY_PATTERN;
import static dev.longshore.format.value.ValueSummary.BOOLEAN;
import static dev.longshore.format.value.ValueSummary.DATE;
import static dev.longshore.format.value.ValueSummary.DECIMAL_COMMA;
import static dev.longshore.format.value.ValueSummary.DECIMAL_POINT;
import static dev.longshore.format.value.ValueSummary.FIRST_PATTERN_BIT;
import static dev.longshore.format.value.ValueSummary.HAS_SEPARATOR;
import static dev.longshore.format.value.ValueSummary.HAS_TIME;
import static dev.longshore.format.value.ValueSummary.HAS_ZONE;
import static dev.longshore.format.value.ValueSummary.LOCAL_TIMESTAMP;
import static dev.longshore.format.value.ValueSummary.NOT_DOTTED_QUAD;
import static dev.longshore.format.value.ValueSummary.NUMBER;
import static dev.longshore.format.value.ValueSummary.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the interpretations under which a value is read exactly. Each method tests only those that
 * {@code summary} still has, and returns the summary with the value added, or null if none matches.
 */
final class ValueClassifier {
  private static final Pattern DOTTED_QUAD = Pattern.compile("(?:\\d{1,3}\\.){3}\\d{1,3}");
  private static final int MIN_GROUPED_QUAD_LENGTH = "1.000.000.000".length();

  private final ValueReaders readers;
  private final ValueSettings settings;
  private final NumberNotation notation;
  private final NumberParser numberParser = new NumberParser();
  private final IsoDateTimeParser iso = new IsoDateTimeParser();
  private final @Nullable DatePattern[] patterns = new DatePattern[DatePattern.DETECTABLE.size()];

  /** The interpretations among {@link ValueSummary#ANY_CONFIGURED_TIME} whose option is set. */
  private final int optionPatterns;

  ValueClassifier(ValueReaders readers) {
    Options options = readers.getSettings().options();
    this.readers = readers;
    this.settings = readers.getSettings();
    this.notation = readers.getNotation(DataTypes.DoubleType);
    this.optionPatterns =
        (options.isSet(FormatOptions.DATE_FORMAT) ? DATE : 0)
            | (options.isSet(FormatOptions.TIMESTAMP_NTZ_FORMAT) ? LOCAL_TIMESTAMP : 0)
            | (options.isSet(FormatOptions.TIMESTAMP_FORMAT) ? TIMESTAMP : 0);
  }

  /** Adds text under the interpretations in the mask {@code allowed}. */
  @Nullable ValueSummary addText(ValueSummary summary, int allowed, byte[] text, int from, int to) {
    int candidates = summary.candidates() & allowed;
    ValueSummary number =
        (candidates & ANY_NUMBER) == 0 ? null : addNumber(summary, candidates, text, from, to);
    if ((candidates & ~ANY_NUMBER) == 0) {
      return number;
    }
    int times =
        (candidates & ANY_CONFIGURED_TIME) == 0 ? 0 : matchTimes(candidates, text, from, to);
    if (number != null) {
      // Under a pattern such as ddMMyyyy, a later value may be a date but not a number.
      return times == 0
          ? number
          : summary.addMatches(
              number.candidates() | times,
              number.traits(),
              number.pointRange(),
              number.commaRange());
    } else if ((candidates & BOOLEAN) != 0 && ValueReaders.isBoolean(text, from, to)) {
      return summary.addMatches(BOOLEAN, 0);
    }
    return (candidates & ANY_PATTERN) == 0
        ? summary.addMatches(times, 0)
        : addDate(summary, candidates, times, text, from, to);
  }

  /** Adds a number that is plain in every locale. */
  @Nullable ValueSummary addPlainNumber(ValueSummary summary, byte[] text, int from, int to) {
    NumericRange range =
        numberParser.parse(text, from, to)
            ? addParsedNumber(summary.pointRange(), text, from, to)
            : addNamedNumber(summary.pointRange(), text, from, to);
    return range == null ? null : summary.addMatches(NUMBER, 0, range, summary.commaRange());
  }

  /** Adds a string that only a {@code DECIMAL} column accepts. */
  @Nullable ValueSummary addDecimalString(ValueSummary summary, byte[] text, int from, int to) {
    NumberNotation decimalNotation = readers.getNotation(DataTypes.createDecimalType());
    NumericRange range = addInNotation(summary.pointRange(), decimalNotation, text, from, to);
    return range == null
        ? null
        : summary.addMatches(
            NUMBER, 0, range.mergeRange(NumericRange.DECIMAL_ONLY), summary.commaRange());
  }

  private @Nullable ValueSummary addNumber(
      ValueSummary summary, int candidates, byte[] text, int from, int to) {
    boolean isPlain = numberParser.parse(text, from, to);
    if (isPlain && !numberParser.hasPoint()) {
      NumericRange range = addParsedNumber(summary.pointRange(), text, from, to);
      NumericRange comma = addParsedNumber(summary.commaRange(), text, from, to);
      return range == null || comma == null
          ? null
          : summary.addMatches(candidates & ANY_NUMBER, NOT_DOTTED_QUAD, range, comma);
    } else if (isPlain && (candidates & DECIMAL_COMMA) == 0 && notation.decimalSeparator() == '.') {
      NumericRange range = addParsedNumber(summary.pointRange(), text, from, to);
      return range == null
          ? null
          : summary.addMatches(
              candidates & ANY_NUMBER,
              NOT_DOTTED_QUAD | HAS_SEPARATOR,
              range,
              summary.commaRange());
    } else if (readers.findNamedNumber(text, from, to) != null) {
      return summary.addMatches(
          candidates & ANY_NUMBER,
          NOT_DOTTED_QUAD,
          summary.pointRange().mergeRange(NumericRange.NON_FINITE),
          summary.commaRange().mergeRange(NumericRange.NON_FINITE));
    }
    return to > from && text[to - 1] <= '9'
        ? addSeparatedNumber(summary, candidates, text, from, to)
        : null;
  }

  private @Nullable ValueSummary addSeparatedNumber(
      ValueSummary summary, int candidates, byte[] text, int from, int to) {
    NumericRange point =
        (candidates & NUMBER) == 0
            ? null
            : addInNotation(summary.pointRange(), notation, text, from, to);
    int matches = point == null ? 0 : NUMBER;
    if (point == null && (candidates & DECIMAL_POINT) != 0) {
      point = addInNotation(summary.pointRange(), NumberNotation.DECIMAL_POINT, text, from, to);
    }
    NumericRange comma =
        (candidates & DECIMAL_COMMA) == 0
            ? null
            : addInNotation(summary.commaRange(), NumberNotation.DECIMAL_COMMA, text, from, to);
    matches |= (point == null ? 0 : DECIMAL_POINT) | (comma == null ? 0 : DECIMAL_COMMA);
    boolean isDottedQuad =
        comma != null
            && to - from >= MIN_GROUPED_QUAD_LENGTH
            && DOTTED_QUAD.matcher(new String(text, from, to - from, UTF_8)).matches();
    return summary.addMatches(
        candidates & matches,
        HAS_SEPARATOR | (isDottedQuad ? 0 : NOT_DOTTED_QUAD),
        point == null ? summary.pointRange() : point,
        comma == null ? summary.commaRange() : comma);
  }

  private @Nullable NumericRange addInNotation(
      NumericRange range, NumberNotation candidate, byte[] text, int from, int to) {
    byte[] plain = candidate.toPlainText(text, from, to);
    return plain != null && numberParser.parse(plain, 0, plain.length)
        ? addParsedNumber(range, plain, 0, plain.length)
        : null;
  }

  private @Nullable NumericRange addParsedNumber(
      NumericRange range, byte[] text, int from, int to) {
    return numberParser.hasRedundantPrefix() ? null : range.addNumber(numberParser, text, from, to);
  }

  private @Nullable NumericRange addNamedNumber(NumericRange range, byte[] text, int from, int to) {
    return readers.findNamedNumber(text, from, to) == null
        ? null
        : range.mergeRange(NumericRange.NON_FINITE);
  }

  private int matchTimes(int candidates, byte[] text, int from, int to) {
    int matches = 0;
    if (iso.parse(text, from, to) && iso.isExactLocalTime()) {
      matches =
          (iso.hasTime() ? 0 : DATE)
              | (iso.hasZone() ? 0 : LOCAL_TIMESTAMP)
              | (iso.isExactInstant(settings.zone()) ? TIMESTAMP : 0);
    }
    if (optionPatterns != 0) {
      int tested = candidates & optionPatterns;
      matches =
          (matches & ~optionPatterns)
              | matchOption(tested & DATE, DataTypes.DateType, text, from, to)
              | matchOption(tested & LOCAL_TIMESTAMP, DataTypes.TimestampNTZType, text, from, to)
              | matchOption(tested & TIMESTAMP, DataTypes.TimestampType, text, from, to);
    }
    return matches & candidates;
  }

  private int matchOption(int bit, DataType type, byte[] text, int from, int to) {
    return bit != 0 && readers.canRead(type, text, from, to) ? bit : 0;
  }

  private @Nullable ValueSummary addDate(
      ValueSummary summary, int candidates, int times, byte[] text, int from, int to) {
    // ISO 8601 text matches no detectable pattern.
    String value =
        times != 0 && optionPatterns == 0 ? null : DatePattern.decodeCandidate(text, from, to);
    int matches = times;
    int traits = 0;
    for (int index = 0; value != null && index < patterns.length; index++) {
      int bit = 1 << (FIRST_PATTERN_BIT + index);
      byte[] isoText = (candidates & bit) == 0 ? null : getPattern(index).toIsoText(value);
      if (isoText != null
          && iso.parse(isoText, 0, isoText.length)
          && (iso.isExactInstant(settings.zone())
              || (settings.prefersLocalTimes() && iso.isExactLocalTime()))) {
        matches |= bit;
        traits |= (iso.hasTime() ? HAS_TIME : 0) | (iso.hasZone() ? HAS_ZONE : 0);
      }
    }
    return summary.addMatches(matches, traits);
  }

  private DatePattern getPattern(int index) {
    DatePattern pattern = patterns[index];
    if (pattern == null) {
      pattern = new DatePattern(DatePattern.DETECTABLE.get(index), settings.getLocale());
      patterns[index] = pattern;
    }
    return pattern;
  }
}
