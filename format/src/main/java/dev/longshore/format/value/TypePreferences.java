package dev.longshore.format.value;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/**
 * The choice among types that all represent a column's values.
 *
 * @param integerType the type of small integers
 * @param assumesDecimalPoint whether {@code 2.500} is a fraction when no value shows otherwise
 * @param detectsFormats whether a date pattern or a number notation can be detected
 */
record TypePreferences(
    DataType integerType,
    boolean prefersDecimal,
    boolean prefersDate,
    boolean prefersLocalTimes,
    boolean assumesDecimalPoint,
    boolean detectsFormats)
    implements Serializable {

  static TypePreferences of(
      ValueSettings settings, DataType integerType, boolean prefersDecimal, boolean prefersDate) {
    return new TypePreferences(
        integerType, prefersDecimal, prefersDate, settings.prefersLocalTimes(), true, true);
  }

  TypePreferences withDecimalPointAssumed(boolean isAssumed) {
    return new TypePreferences(
        integerType, prefersDecimal, prefersDate, prefersLocalTimes, isAssumed, detectsFormats);
  }

  TypePreferences withFormatDetection(boolean isEnabled) {
    return new TypePreferences(
        integerType,
        prefersDecimal,
        prefersDate,
        prefersLocalTimes,
        assumesDecimalPoint,
        isEnabled);
  }

  /** The mask of {@link ValueSummary} interpretations that need no detection. */
  int getConfiguredCandidates() {
    return ValueSummary.NUMBER
        | ValueSummary.BOOLEAN
        | ValueSummary.TIMESTAMP
        | (prefersDate ? ValueSummary.DATE : 0)
        | (prefersLocalTimes ? ValueSummary.LOCAL_TIMESTAMP : 0);
  }
}
