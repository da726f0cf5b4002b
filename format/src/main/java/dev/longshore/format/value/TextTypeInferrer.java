package dev.longshore.format.value;

import dev.longshore.core.options.FormatOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Infers the type of a single text value, with decimals for fractions and no format detection. */
public final class TextTypeInferrer {
  private final ValueClassifier classifier;
  private final TypePreferences preferences;

  public TextTypeInferrer(ValueReaders readers) {
    ValueSettings settings = readers.getSettings();
    boolean prefersDate = settings.options().get(FormatOptions.PREFER_DATE);
    this.classifier = new ValueClassifier(readers);
    this.preferences = TypePreferences.of(settings, DataTypes.IntegerType, true, prefersDate);
  }

  public DataType inferType(byte[] text, int from, int to) {
    ValueSummary summary =
        classifier.addText(
            ValueSummary.EMPTY, preferences.getConfiguredCandidates(), text, from, to);
    return summary == null ? DataTypes.StringType : TypeChoice.of(summary, preferences).type();
  }
}
