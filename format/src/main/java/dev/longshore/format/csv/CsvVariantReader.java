package dev.longshore.format.csv;

import dev.longshore.format.shim.VariantWriter;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.TextTypeInferrer;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Reads CSV values as variants, each with the type inferred from its text. Requires Spark 4. */
final class CsvVariantReader {
  private final ValueReaders readers;
  private final TextTypeInferrer types;
  private final Map<DataType, TypedValue> values = new HashMap<>();

  private record TypedValue(ValueReader reader, MutableColumnVector column) {}

  CsvVariantReader(ValueReaders readers) {
    this.readers = readers;
    this.types = new TextTypeInferrer(readers);
  }

  boolean readValue(byte[] text, int from, int to, MutableColumnVector column, int row) {
    try {
      VariantWriter writer = new VariantWriter();
      appendValue(writer, text, from, to);
      column.setVariant(row, writer.finishScalar());
      return true;
    } catch (RuntimeException tooLarge) {
      return false;
    }
  }

  /** Reads a record as an object with a field for each column; returns false if it is too large. */
  boolean readRecord(List<String> names, CsvFields fields, MutableColumnVector column, int row) {
    try {
      VariantWriter writer = new VariantWriter();
      for (int index = 0; index < names.size(); index++) {
        writer.startField(names.get(index));
        if (index >= fields.getCount() || fields.isNull(index)) {
          writer.appendNull();
        } else {
          appendValue(writer, fields.getBytes(index), fields.getStart(index), fields.getEnd(index));
        }
      }
      column.setVariant(row, writer.finishObject());
      return true;
    } catch (RuntimeException tooLarge) {
      return false;
    }
  }

  private void appendValue(VariantWriter writer, byte[] text, int from, int to) {
    TypedValue value = getTypedValue(types.inferType(text, from, to));
    if (!value.reader().read(text, from, to, value.column(), 0)) {
      value = getTypedValue(DataTypes.StringType);
      value.column().setBytes(0, text, from, to);
    }
    writer.append(value.column(), 0);
  }

  private TypedValue getTypedValue(DataType type) {
    TypedValue value =
        values.computeIfAbsent(
            type,
            key ->
                new TypedValue(readers.createReader(key), new MutableColumnVector(key, () -> 0)));
    value.column().reset();
    return value;
  }
}
