package dev.longshore.format.value;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.schema.ExampleValue;
import dev.longshore.format.schema.ProvisionalType;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The sampled values of one scalar field, as a provisional type that merges without loss. */
public final class ScalarSample extends ProvisionalType {
  private static final long serialVersionUID = 1L;

  /**
   * A number of values, and one of them.
   *
   * @param example null if the group is empty
   */
  record ValueGroup(long count, @Nullable ExampleValue example) implements Serializable {
    ValueGroup mergeGroup(ValueGroup other) {
      return new ValueGroup(count + other.count, example == null ? other.example : example);
    }
  }

  private final ValueSummary summary;
  private final TypePreferences preferences;

  /** The values that {@code summary} describes. */
  private final ValueGroup matches;

  /** The values that have no interpretation in common with {@code summary}. */
  private final ValueGroup outliers;

  ScalarSample(
      ValueSummary summary, TypePreferences preferences, ValueGroup matches, ValueGroup outliers) {
    this.summary = summary;
    this.preferences = preferences;
    this.matches = matches;
    this.outliers = outliers;
  }

  ScalarSample mergeSample(ScalarSample other) {
    TypePreferences merged =
        preferences.withDecimalPointAssumed(assumesDecimalPoint() && other.assumesDecimalPoint());
    ValueGroup allOutliers = outliers.mergeGroup(other.outliers);
    ValueSummary common = summary.mergeSummary(other.summary);
    if (common != null) {
      ValueGroup allMatches =
          summary.hasTrait(ValueSummary.HAS_SEPARATOR)
                  || !common.hasTrait(ValueSummary.HAS_SEPARATOR)
              ? matches.mergeGroup(other.matches)
              : other.matches.mergeGroup(matches);
      return new ScalarSample(common, merged, allMatches, allOutliers);
    }
    boolean isMajority = matches.count() >= other.matches.count();
    ScalarSample majority = isMajority ? this : other;
    ValueGroup minority = isMajority ? other.matches : matches;
    return new ScalarSample(
        majority.summary, merged, majority.matches, allOutliers.mergeGroup(minority));
  }

  /** A file in which no number has a separator is no evidence against the assumption. */
  private boolean assumesDecimalPoint() {
    return preferences.assumesDecimalPoint() || !summary.hasTrait(ValueSummary.HAS_SEPARATOR);
  }

  @Override
  public DataType resolveType() {
    return outliers.example() == null ? chooseType().type() : DataTypes.StringType;
  }

  /**
   * A decimal or a detected format reads more notations than its inference accepts, and a fraction
   * such as {@code 2.500} depends on the other columns.
   */
  @Override
  public boolean isStable() {
    if (outliers.count() > matches.count()) {
      // It stays a string, but later values could give it a format.
      return !preferences.detectsFormats();
    }
    DataType type = resolveType();
    return !(type instanceof StringType || type instanceof DecimalType)
        && !(type instanceof DoubleType && summary.hasCandidate(ValueSummary.DECIMAL_COMMA))
        && resolveMetadata().equals(Metadata.empty());
  }

  /** A {@code STRING} column keeps the format of its other values, for use by a later hint. */
  @Override
  public Metadata resolveMetadata() {
    return outliers.count() > matches.count() ? Metadata.empty() : chooseType().format();
  }

  @Override
  public Optional<Finding> createFinding(String hintPath) {
    if (outliers.count() > matches.count()) {
      return Optional.empty();
    }
    TypeChoice choice = chooseType();
    TypeChoice.Ambiguity ambiguity = choice.ambiguity();
    if (ambiguity != null && matches.example() != null) {
      return Optional.of(
          new Finding(
              matches.example(),
              ambiguity.reason(),
              ambiguity.option(),
              "Set %s to %s before the schema is stored."
                  .formatted(ambiguity.option(), ambiguity.suggestion())));
    } else if (outliers.example() == null || choice.type() instanceof StringType) {
      return Optional.empty();
    }
    String type = choice.type().sql();
    return Optional.of(
        new Finding(
            outliers.example(),
            "cannot be stored as %s, unlike %d of the %d sampled values"
                .formatted(type, matches.count(), matches.count() + outliers.count()),
            SchemaOptions.SCHEMA_HINTS,
            "To use that type, add \"%s %s\" to %s; in CSV and XML, %s declares a null marker."
                .formatted(hintPath, type, SchemaOptions.SCHEMA_HINTS, FormatOptions.NULL_VALUE)));
  }

  private TypeChoice chooseType() {
    return TypeChoice.of(summary, preferences);
  }
}
