package dev.longshore.format.value;

import static dev.longshore.format.value.ValueSummary.ANY_CONFIGURED_TIME;
import static dev.longshore.format.value.ValueSummary.ANY_NUMBER;
import static dev.longshore.format.value.ValueSummary.ANY_PATTERN;
import static dev.longshore.format.value.ValueSummary.BOOLEAN;
import static dev.longshore.format.value.ValueSummary.DECIMAL_COMMA;
import static dev.longshore.format.value.ValueSummary.NOT_DOTTED_QUAD;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.RecordSource;
import dev.longshore.format.schema.ExampleValue;
import java.util.function.Consumer;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Creates the {@link ScalarSampler}s for one file split. Not thread-safe. */
public final class ScalarInferrer {
  private final ValueReaders readers;
  private final RecordSource records;
  private final TypePreferences preferences;
  private final int allowedCandidates;
  private final Consumer<Runnable> undoLog;
  private final ValueClassifier classifier;
  private boolean assumesDecimalPoint;

  private ScalarInferrer(
      ValueReaders readers,
      RecordSource records,
      TypePreferences preferences,
      int allowedCandidates,
      Consumer<Runnable> undoLog) {
    this.readers = readers;
    this.records = records;
    this.preferences = preferences;
    this.allowedCandidates = allowedCandidates;
    this.undoLog = undoLog;
    this.classifier = new ValueClassifier(readers);
    this.assumesDecimalPoint = preferences.assumesDecimalPoint();
  }

  /** Other delimiters than the comma are usual where the comma is the decimal separator. */
  public static ScalarInferrer forCsv(
      ValueReaders readers, RecordSource records, String delimiter) {
    ValueSettings settings = readers.getSettings();
    boolean prefersDate = settings.options().get(FormatOptions.PREFER_DATE);
    return forText(
        readers,
        records,
        TypePreferences.of(settings, DataTypes.IntegerType, false, prefersDate)
            .withDecimalPointAssumed(delimiter.equals(",")));
  }

  public static ScalarInferrer forXml(ValueReaders readers, RecordSource records) {
    Options options = readers.getSettings().options();
    return forText(
        readers,
        records,
        TypePreferences.of(
            readers.getSettings(),
            DataTypes.LongType,
            options.get(FormatOptions.PREFERS_DECIMAL),
            options.get(FormatOptions.PREFER_DATE)));
  }

  /**
   * As in Spark, a JSON string has another type only under an option.
   *
   * @param undoLog receives the step that reverts each change to a sampler
   */
  public static ScalarInferrer forJson(
      ValueReaders readers, RecordSource records, Consumer<Runnable> undoLog) {
    Options options = readers.getSettings().options();
    TypePreferences preferences =
        TypePreferences.of(
            readers.getSettings(),
            DataTypes.LongType,
            options.get(FormatOptions.PREFERS_DECIMAL),
            false);
    int timestamps = (preferences.getConfiguredCandidates() & ANY_CONFIGURED_TIME) | ANY_PATTERN;
    int allowed = options.get(FormatOptions.INFER_TIMESTAMP) ? timestamps : 0;
    return new ScalarInferrer(
        readers, records, preferences.withFormatDetection(allowed != 0), allowed, undoLog);
  }

  private static ScalarInferrer forText(
      ValueReaders readers, RecordSource records, TypePreferences preferences) {
    boolean hasLocale = readers.getSettings().options().isSet(FormatOptions.LOCALE);
    int allowed =
        preferences.getConfiguredCandidates() | ANY_PATTERN | (hasLocale ? 0 : ANY_NUMBER);
    return new ScalarInferrer(readers, records, preferences, allowed, undoStep -> {});
  }

  /**
   * Creates the sampler for one field.
   *
   * @param knownField the field in the schema that is being evolved, or null for a new field
   */
  public ScalarSampler createSampler(@Nullable StructField knownField) {
    return knownField == null
        ? new NewFieldSampler(this)
        : new KnownFieldSampler(this, knownField, readers.forField(knownField));
  }

  /** Returns {@code summary} with the value added, or null if they have no common type. */
  @Nullable ValueSummary classifyValue(
      ValueSummary summary, ScalarSampler.Syntax syntax, byte[] text, int from, int to) {
    return switch (syntax) {
      case TEXT -> classifier.addText(summary, allowedCandidates, text, from, to);
      case JSON_NUMBER -> classifier.addPlainNumber(summary, text, from, to);
      case JSON_BOOLEAN -> summary.addMatches(BOOLEAN, 0);
      case JSON_STRING -> {
        ValueSummary decimal =
            preferences.prefersDecimal()
                ? classifier.addDecimalString(summary, text, from, to)
                : null;
        yield decimal != null
            ? decimal
            : classifier.addText(summary, allowedCandidates, text, from, to);
      }
    };
  }

  /** Once a column of this file needs a decimal comma, no other one is assumed to use a point. */
  void recordChange(ValueSummary summary, Runnable undoStep) {
    undoLog.accept(undoStep);
    if (summary.candidates() == DECIMAL_COMMA && summary.hasTrait(NOT_DOTTED_QUAD)) {
      assumesDecimalPoint = false;
    }
  }

  TypePreferences getPreferences() {
    return preferences.withDecimalPointAssumed(assumesDecimalPoint);
  }

  ExampleValue createExample(byte[] text, int from, int to) {
    return ExampleValue.of(text, from, to, records.getPosition());
  }
}
