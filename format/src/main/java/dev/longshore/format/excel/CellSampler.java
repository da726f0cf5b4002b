package dev.longshore.format.excel;

import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.ScalarSampler;
import dev.longshore.format.value.ScalarSampler.Syntax;
import dev.longshore.format.value.TypeMerger;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Accumulates the cells of one column. Apart from dates, they are typed as JSON's values are. */
final class CellSampler {
  private final ScalarSampler scalars;
  private final @Nullable StructField knownField;
  private DataType temporalType = DataTypes.NullType;

  /** {@code knownField} is the column in the schema that is being evolved, if it has one. */
  CellSampler(ScalarInferrer inferrer, @Nullable StructField knownField) {
    this.scalars = inferrer.createSampler(knownField);
    this.knownField = knownField;
  }

  /** An error is no evidence for any type. */
  void addCell(Cell cell) {
    if (cell.isTemporal()) {
      addTemporalCell(cell);
    } else if (scalars.isOpen() && cell.kind() != Cell.Kind.ERROR) {
      boolean isNumber = cell.kind() == Cell.Kind.NUMBER;
      // A known column widens to a decimal, which reads the rounded number.
      byte[] text =
          isNumber && knownField != null ? ExcelColumnReader.toRoundedBytes(cell) : cell.toBytes();
      Syntax other = cell.kind() == Cell.Kind.BOOLEAN ? Syntax.JSON_BOOLEAN : Syntax.JSON_STRING;
      scalars.addValue(isNumber ? Syntax.JSON_NUMBER : other, text, 0, text.length);
    }
  }

  DataType toType(TypeMerger merger) {
    return merger.mergeTypes(scalars.toType(), temporalType);
  }

  private void addTemporalCell(Cell cell) {
    if (knownField == null
        ? cell.kind() == Cell.Kind.TIMESTAMP
        : knownField.dataType() instanceof DateType && cell.hasTimeOfDay()) {
      temporalType = DataTypes.TimestampNTZType;
    } else if (knownField == null && temporalType instanceof NullType) {
      temporalType = DataTypes.DateType;
    }
  }
}
