package dev.longshore.format.value;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The interpretations that are valid for every value in a set.
 *
 * @param candidates a bit for each such interpretation; the intersection over the values
 * @param traits the union of the values' properties
 * @param pointRange the numbers in the configured notation, or with a decimal point
 * @param commaRange the numbers with a decimal comma
 */
record ValueSummary(int candidates, int traits, NumericRange pointRange, NumericRange commaRange)
    implements Serializable {
  /** A number in the notation of {@code locale}, or in plain notation without that option. */
  static final int NUMBER = 1;

  static final int DECIMAL_POINT = 1 << 1;
  static final int DECIMAL_COMMA = 1 << 2;
  static final int BOOLEAN = 1 << 3;

  /** A date in the pattern of its option, or in ISO 8601 without it; likewise the next two. */
  static final int DATE = 1 << 4;

  static final int LOCAL_TIMESTAMP = 1 << 5;
  static final int TIMESTAMP = 1 << 6;

  /** The index of the bit for the first of {@link DatePattern#DETECTABLE}. */
  static final int FIRST_PATTERN_BIT = 7;

  static final int ANY_NUMBER = NUMBER | DECIMAL_POINT | DECIMAL_COMMA;
  static final int ANY_CONFIGURED_TIME = DATE | LOCAL_TIMESTAMP | TIMESTAMP;
  static final int ANY_PATTERN = ((1 << DatePattern.DETECTABLE.size()) - 1) << FIRST_PATTERN_BIT;

  /** Traits: a number whose value depends on the notation, and one unlike an IPv4 address. */
  static final int HAS_SEPARATOR = 1;

  static final int NOT_DOTTED_QUAD = 1 << 1;

  /** Traits of values in a detectable pattern. */
  static final int HAS_TIME = 1 << 2;

  static final int HAS_ZONE = 1 << 3;

  static final ValueSummary EMPTY = new ValueSummary(-1, 0, NumericRange.EMPTY, NumericRange.EMPTY);

  boolean isEmpty() {
    return candidates == EMPTY.candidates;
  }

  boolean hasCandidate(int mask) {
    return (candidates & mask) != 0;
  }

  boolean hasTrait(int trait) {
    return (traits & trait) != 0;
  }

  /** Returns null if the two have no interpretation in common. */
  @Nullable ValueSummary mergeSummary(ValueSummary other) {
    return addMatches(
        other.candidates,
        other.traits,
        pointRange.mergeRange(other.pointRange),
        commaRange.mergeRange(other.commaRange));
  }

  /** Returns this instance if nothing changes, and null if no interpretation remains. */
  @SuppressWarnings("ReferenceEquality") // An unchanged range is the same instance.
  @Nullable ValueSummary addMatches(
      int matches, int newTraits, NumericRange point, NumericRange comma) {
    int remaining = candidates & matches;
    if (remaining == 0) {
      return null;
    }
    return remaining == candidates
            && (newTraits & ~traits) == 0
            && point == pointRange
            && comma == commaRange
        ? this
        : new ValueSummary(remaining, traits | newTraits, point, comma);
  }

  @Nullable ValueSummary addMatches(int matches, int newTraits) {
    return addMatches(matches, newTraits, pointRange, commaRange);
  }

  List<String> listPatterns() {
    return IntStream.range(0, DatePattern.DETECTABLE.size())
        .filter(index -> hasCandidate(1 << (FIRST_PATTERN_BIT + index)))
        .mapToObj(DatePattern.DETECTABLE::get)
        .toList();
  }
}
