package dev.longshore.format.value;

import dev.longshore.format.schema.FieldMetadata;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * Finds the type to which a field of the schema must widen. Ignores values that will be rescued.
 */
final class KnownFieldSampler implements ScalarSampler {
  private final ScalarInferrer inferrer;
  private final DataType knownType;
  private final boolean canWiden;
  private final ValueReaders textReaders;
  private final ValueReaders jsonReaders;
  private DataType widerType = DataTypes.NullType;

  KnownFieldSampler(ScalarInferrer inferrer, StructField field, ValueReaders readers) {
    DataType type = field.dataType();
    while (type instanceof ArrayType array) {
      type = array.elementType();
    }
    this.inferrer = inferrer;
    this.knownType = type;
    this.canWiden = type instanceof NumericType && !FieldMetadata.isHinted(field);
    this.textReaders = readers;
    this.jsonReaders = readers.withPlainNumbers();
  }

  @Override
  public boolean isOpen() {
    return canWiden;
  }

  @Override
  public void addValue(Syntax syntax, byte[] text, int from, int to) {
    if (!canWiden || syntax == Syntax.JSON_STRING) {
      return;
    }
    ValueReaders readers = syntax == Syntax.TEXT ? textReaders : jsonReaders;
    DataType wider = readers.findWiderType(knownType, text, from, to).orElse(null);
    if (wider != null && !wider.equals(widerType) && !isAmbiguous(readers, text, from, to)) {
      DataType previous = widerType;
      inferrer.recordChange(ValueSummary.EMPTY, () -> widerType = previous);
      widerType =
          previous instanceof NullType ? wider : TypeMerger.mergeNumericTypes(previous, wider);
    }
  }

  @Override
  public boolean coversValue(Syntax syntax, byte[] text, int from, int to) {
    return syntax == Syntax.JSON_STRING
        || (syntax == Syntax.TEXT ? textReaders : jsonReaders)
            .findWiderType(knownType, text, from, to)
            .map(widerType::equals)
            .orElse(true);
  }

  @Override
  public DataType toType() {
    return widerType;
  }

  /** Whether the text is like {@code 2.500}, which must not turn integers into fractions. */
  private boolean isAmbiguous(ValueReaders readers, byte[] text, int from, int to) {
    if (!readers.getNotation(DataTypes.DoubleType).equals(NumberNotation.PLAIN)) {
      return false;
    }
    ValueSummary summary = inferrer.classifyValue(ValueSummary.EMPTY, Syntax.TEXT, text, from, to);
    return summary != null && TypeChoice.of(summary, inferrer.getPreferences()).ambiguity() != null;
  }
}
