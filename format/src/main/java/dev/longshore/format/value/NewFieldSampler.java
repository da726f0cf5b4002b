package dev.longshore.format.value;

import dev.longshore.format.schema.ExampleValue;
import dev.longshore.format.value.ScalarSample.ValueGroup;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Infers the type of a field that is not in the schema. */
final class NewFieldSampler implements ScalarSampler {
  /** When outliers exceed matches by this many, the field is text and sampling stops. */
  private static final int MAX_EXCESS_OUTLIERS = 32;

  private final ScalarInferrer inferrer;
  private ValueSummary summary = ValueSummary.EMPTY;
  private long matchCount;
  private long outlierCount;

  /** The value that most recently changed the interpretations. */
  private @Nullable ExampleValue matchExample;

  private @Nullable ExampleValue outlierExample;

  NewFieldSampler(ScalarInferrer inferrer) {
    this.inferrer = inferrer;
  }

  @Override
  public boolean isOpen() {
    return outlierCount <= matchCount + MAX_EXCESS_OUTLIERS;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An unchanged summary is the same instance.
  public void addValue(Syntax syntax, byte[] text, int from, int to) {
    ValueSummary next = inferrer.classifyValue(summary, syntax, text, from, to);
    if (next == null) {
      if (outlierExample == null) {
        inferrer.recordChange(summary, createUndoStep());
        outlierExample = inferrer.createExample(text, from, to);
      }
      outlierCount++;
      return;
    } else if (next != summary) {
      inferrer.recordChange(next, createUndoStep());
      if (next.candidates() != summary.candidates() || next.traits() != summary.traits()) {
        matchExample = inferrer.createExample(text, from, to);
      }
      summary = next;
    }
    matchCount++;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An unchanged summary is the same instance.
  public boolean coversValue(Syntax syntax, byte[] text, int from, int to) {
    return inferrer.classifyValue(summary, syntax, text, from, to) == summary;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An unchanged range is the same instance.
  public boolean coversNumber(NumberParser parser, byte[] text, int from, int to) {
    NumericRange range = summary.pointRange();
    return summary.candidates() == ValueSummary.NUMBER
        && range.addNumber(parser, text, from, to) == range;
  }

  @Override
  public void countCoveredValue() {
    matchCount++;
  }

  @Override
  public DataType toType() {
    if (!isOpen()) {
      return DataTypes.StringType;
    } else if (matchExample == null && outlierExample == null) {
      return DataTypes.NullType;
    }
    return new ScalarSample(
        summary,
        inferrer.getPreferences(),
        new ValueGroup(matchCount, matchExample),
        new ValueGroup(outlierCount, outlierExample));
  }

  /**
   * Only changes that affect the type are reverted, so the counts in a notice can include values of
   * malformed records.
   */
  private Runnable createUndoStep() {
    ValueSummary previousSummary = summary;
    ValueGroup previousMatches = new ValueGroup(matchCount, matchExample);
    ValueGroup previousOutliers = new ValueGroup(outlierCount, outlierExample);
    return () -> {
      summary = previousSummary;
      matchCount = previousMatches.count();
      matchExample = previousMatches.example();
      outlierCount = previousOutliers.count();
      outlierExample = previousOutliers.example();
    };
  }
}
