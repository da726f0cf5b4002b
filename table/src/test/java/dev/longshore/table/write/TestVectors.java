package dev.longshore.table.write;

import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.MutableColumnVector;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.VariantVal;

/** Builds the vectors that readers pass to the writer. */
final class TestVectors {
  private TestVectors() {}

  static ColumnVector[] createSparkVectors(StructType schema, List<InternalRow> rows) {
    OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(rows.size(), schema);
    RowToColumnConverter converter = new RowToColumnConverter(schema);
    rows.forEach(row -> converter.convert(row, vectors));
    return vectors;
  }

  /** Some rows are rolled back and written again, which leaves gaps in the bytes and elements. */
  static ColumnVector[] createMutableVectors(StructType schema, List<InternalRow> rows) {
    MutableColumnVector struct = new MutableColumnVector(schema, rows::size);
    for (int row = 0; row < rows.size(); row++) {
      struct.reserveRow(row);
      if (row % 7 == 3) {
        setValue(struct, row, rows.get(row - 1));
        struct.clearRow(row);
      }
      setValue(struct, row, rows.get(row));
    }
    return IntStream.range(0, schema.size())
        .mapToObj(struct::getChild)
        .toArray(ColumnVector[]::new);
  }

  private static void setValue(MutableColumnVector vector, int row, Object value) {
    switch (value) {
      case GenericInternalRow struct -> {
        vector.setLong(row, 0);
        for (int index = 0; index < struct.numFields(); index++) {
          setValue(vector.getChild(index), row, struct.genericGet(index));
        }
      }
      case ArrayData array -> setElements(vector, row, array);
      case MapData map -> setElements(vector, row, map.keyArray(), map.valueArray());
      case VariantVal variant ->
          vector.setVariant(row, new VariantBytes(variant.getValue(), variant.getMetadata()));
      // Readers may store a decimal of any precision in either form.
      case Decimal decimal when row % 5 == 0 || decimal.toJavaBigDecimal().precision() > 18 ->
          vector.setBytes(row, decimal.toJavaBigDecimal().unscaledValue().toByteArray());
      case null, default -> vector.setScalar(row, value);
    }
  }

  private static void setElements(MutableColumnVector vector, int row, ArrayData... parts) {
    int first = vector.getElementCount();
    for (int index = 0; index < parts[0].numElements(); index++) {
      int element = vector.addElement();
      for (int part = 0; part < parts.length; part++) {
        setValue(vector.getChild(part), element, parts[part].array()[index]);
      }
    }
    vector.setElementsFrom(row, first);
  }
}
