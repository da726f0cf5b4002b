package dev.longshore.format.csv;

import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV fields into one column of the schema.
 *
 * @param wideningReaders null unless a value that needs a wider type stops the read
 */
record CsvColumnReader(
    StructField field,
    MutableColumnVector vector,
    ValueReader reader,
    Kind kind,
    @Nullable ValueReaders wideningReaders) {
  enum Kind {
    STRING,
    /** Another type whose values include their padding. */
    UNTRIMMED,
    /** A type for which padding is insignificant. */
    TRIMMED;

    static Kind of(DataType type) {
      if (type instanceof StringType) {
        return STRING;
      }
      return type instanceof BinaryType || VariantBytes.isVariant(type) ? UNTRIMMED : TRIMMED;
    }
  }

  /** Reads a field that is not null; returns false on a type mismatch. */
  boolean readField(CsvFields fields, int index, int row) {
    byte[] bytes = fields.getBytes(index);
    int start = fields.getStart(index);
    int end = start + fields.getLength(index);
    if (kind == Kind.STRING) {
      vector.setBytes(row, bytes, start, end);
      return true;
    } else if (kind == Kind.TRIMMED) {
      // A writer that quotes every field quotes nullValue too. Only text can equal it literally.
      if (fields.equalsNullValue(index)) {
        return true;
      } else if (start == end
          || CsvFields.isPadding(bytes[start])
          || CsvFields.isPadding(bytes[end - 1])) {
        return fields.isBlank(index)
            || reader.read(
                bytes, fields.getTrimmedStart(index), fields.getTrimmedEnd(index), vector, row);
      }
    }
    return reader.read(bytes, start, end, vector, row);
  }

  /** Whether a field that did not fit would fit after a widening that stops the read. */
  boolean needsWiderType(CsvFields fields, int index) {
    return wideningReaders != null
        && !fields.isBlank(index)
        && wideningReaders
            .findWiderType(
                field.dataType(),
                fields.getBytes(index),
                fields.getTrimmedStart(index),
                fields.getTrimmedEnd(index))
            .isPresent();
  }
}
