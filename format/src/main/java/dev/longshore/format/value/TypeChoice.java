package dev.longshore.format.value;

import static dev.longshore.format.value.ValueSummary.ANY_NUMBER;
import static dev.longshore.format.value.ValueSummary.BOOLEAN;
import static dev.longshore.format.value.ValueSummary.DATE;
import static dev.longshore.format.value.ValueSummary.DECIMAL_COMMA;
import static dev.longshore.format.value.ValueSummary.DECIMAL_POINT;
import static dev.longshore.format.value.ValueSummary.HAS_SEPARATOR;
import static dev.longshore.format.value.ValueSummary.HAS_TIME;
import static dev.longshore.format.value.ValueSummary.HAS_ZONE;
import static dev.longshore.format.value.ValueSummary.LOCAL_TIMESTAMP;
import static dev.longshore.format.value.ValueSummary.NOT_DOTTED_QUAD;
import static dev.longshore.format.value.ValueSummary.NUMBER;
import static dev.longshore.format.value.ValueSummary.TIMESTAMP;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.format.schema.FieldMetadata;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The type that a {@link ValueSummary} yields.
 *
 * @param format the field metadata that stores a detected pattern or notation
 * @param ambiguity why the type is {@code STRING} although the values are dates or numbers
 */
record TypeChoice(DataType type, Metadata format, @Nullable Ambiguity ambiguity) {
  /**
   * Values that have several readings.
   *
   * @param reason a clause that continues "the value ..."
   * @param suggestion the values of {@code option} that select a reading
   */
  record Ambiguity(String reason, Option<?> option, String suggestion) {}

  static TypeChoice of(ValueSummary summary, TypePreferences preferences) {
    if (summary.isEmpty()) {
      return of(DataTypes.StringType);
    } else if (summary.hasCandidate(ANY_NUMBER)) {
      return chooseNumberType(summary, preferences);
    } else if (summary.hasCandidate(DATE)) {
      return of(DataTypes.DateType);
    } else if (summary.hasCandidate(LOCAL_TIMESTAMP)) {
      return of(DataTypes.TimestampNTZType);
    } else if (summary.hasCandidate(TIMESTAMP)) {
      return of(DataTypes.TimestampType);
    }
    return summary.hasCandidate(BOOLEAN)
        ? of(DataTypes.BooleanType)
        : chooseDatePattern(summary, preferences);
  }

  private static TypeChoice of(DataType type) {
    return new TypeChoice(type, Metadata.empty(), null);
  }

  private static TypeChoice of(DataType type, String formatKey, String format) {
    return new TypeChoice(type, new MetadataBuilder().putString(formatKey, format).build(), null);
  }

  private static TypeChoice of(Ambiguity ambiguity) {
    return new TypeChoice(DataTypes.StringType, Metadata.empty(), ambiguity);
  }

  private static TypeChoice chooseNumberType(ValueSummary summary, TypePreferences preferences) {
    boolean fitsComma = summary.hasCandidate(DECIMAL_COMMA) && summary.hasTrait(HAS_SEPARATOR);
    boolean isConfigured =
        summary.hasCandidate(NUMBER) && (!fitsComma || preferences.assumesDecimalPoint());
    NumericRange range = fitsComma && !isConfigured ? summary.commaRange() : summary.pointRange();
    DataType type = range.toType(preferences.integerType(), preferences.prefersDecimal());
    if (isConfigured) {
      return of(type);
    } else if (fitsComma
        && (summary.hasCandidate(DECIMAL_POINT) || !summary.hasTrait(NOT_DOTTED_QUAD))) {
      return of(
          new Ambiguity(
              "is ambiguous, and no sampled value shows the decimal separator",
              FormatOptions.LOCALE,
              "the data's locale, such as en-US for 1,234.5, de-DE for 1.234,5 or fr-FR for 1 234,5"));
    }
    NumberNotation notation =
        fitsComma ? NumberNotation.DECIMAL_COMMA : NumberNotation.DECIMAL_POINT;
    return of(type, FieldMetadata.NUMBER_FORMAT, notation.toStoredName());
  }

  private static TypeChoice chooseDatePattern(ValueSummary summary, TypePreferences preferences) {
    List<String> patterns = summary.listPatterns();
    boolean isDate = preferences.prefersDate() && !summary.hasTrait(HAS_TIME);
    boolean isLocal = preferences.prefersLocalTimes() && !summary.hasTrait(HAS_ZONE);
    if (patterns.size() == 1 && !DatePattern.hasTwoDigitYear(patterns.get(0))) {
      DataType timestampType = isLocal ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
      return of(
          isDate ? DataTypes.DateType : timestampType, FieldMetadata.DATE_FORMAT, patterns.get(0));
    }
    Option<String> timestampOption =
        isLocal ? FormatOptions.TIMESTAMP_NTZ_FORMAT : FormatOptions.TIMESTAMP_FORMAT;
    return of(
        new Ambiguity(
            patterns.size() == 1
                ? "has a two-digit year"
                : "is ambiguous, and no sampled value shows the order of day and month",
            isDate ? FormatOptions.DATE_FORMAT : timestampOption,
            String.join(" or ", patterns)
                + (summary.hasTrait(HAS_TIME) ? ", followed by a time pattern such as H:mm" : "")));
  }
}
