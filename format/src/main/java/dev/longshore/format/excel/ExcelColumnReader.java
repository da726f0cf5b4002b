package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.ZoneId;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Reads cells into one column of the schema. */
final class ExcelColumnReader {
  private static final MathContext EXCEL_PRECISION = new MathContext(Cell.PRECISION);

  private final StructField field;
  private final DataType type;
  private final MutableColumnVector vector;
  private final CellFormatter formatter;
  private final ValueReaders numberReaders;
  private final ValueReader numberReader;
  private final ValueReader textReader;
  private final ZoneId zone;
  private final boolean isInferred;
  private final boolean isProvisional;
  private final boolean isRescueEnabled;
  private final boolean detectsWidening;

  ExcelColumnReader(
      ReadPlan plan,
      StructField field,
      MutableColumnVector vector,
      ValueReaders readers,
      CellFormatter formatter) {
    ValueReaders textReaders = readers.forField(field);
    this.field = field;
    this.type = ValueReaders.getPhysicalType(field.dataType());
    this.vector = vector;
    this.formatter = formatter;
    this.numberReaders = textReaders.withPlainNumbers();
    this.numberReader = numberReaders.createReader(type);
    this.textReader = textReaders.createReader(type);
    this.zone = plan.values().zone();
    this.isInferred = textReaders.isExact();
    this.isProvisional = plan.isProvisional() && isInferred;
    this.isRescueEnabled = plan.isRescueEnabled();
    this.detectsWidening = plan.failsOnWiderTypes() && !FieldMetadata.isHinted(field);
  }

  StructField getField() {
    return field;
  }

  /** Returns false if the cell does not fit the column. */
  boolean readCell(Cell cell, int row) {
    if (cell.kind() == Cell.Kind.ERROR && (isRescueEnabled || !(type instanceof StringType))) {
      return false;
    } else if (type instanceof StringType) {
      vector.setBytes(row, formatter.formatCell(cell));
      return true;
    } else if (isProvisional && changesInferredType(cell)) {
      return false;
    }
    return switch (cell.kind()) {
      case NUMBER -> readNumber(cell, row);
      case DATE, TIMESTAMP -> readDateTime(cell, row);
      case TEXT -> cell.isBlank() || readText(cell, row);
      default -> readBytes(textReader, cell.toBytes(), row);
    };
  }

  /** Whether a cell that did not fit would fit after a widening that stops the read. */
  boolean needsWiderType(Cell cell) {
    if (!detectsWidening || cell.kind() != Cell.Kind.NUMBER) {
      return detectsWidening && type instanceof DateType && cell.hasTimeOfDay();
    }
    byte[] text = toRoundedBytes(cell);
    return numberReaders.findWiderType(type, text, 0, text.length).isPresent();
  }

  /** The number as Excel shows it, without the binary noise of a formula such as 0.1 + 0.2. */
  static byte[] toRoundedBytes(Cell number) {
    if (number.storedText() != null || number.isSmallInteger()) {
      return number.toBytes();
    }
    BigDecimal rounded = new BigDecimal(number.toText(), EXCEL_PRECISION).stripTrailingZeros();
    return rounded.toPlainString().getBytes(UTF_8);
  }

  /** Whether a cell may fit although inference would have chosen another type for it. */
  private boolean changesInferredType(Cell cell) {
    return cell.kind() == Cell.Kind.TEXT
        ? !cell.isBlank()
        : cell.kind() == Cell.Kind.TIMESTAMP && type instanceof DateType;
  }

  private boolean readNumber(Cell cell, int row) {
    if (type instanceof DoubleType && cell.storedText() == null) {
      vector.setDouble(row, cell.number());
      return true;
    } else if (type instanceof LongType && cell.isSmallInteger()) {
      vector.setLong(row, (long) cell.number());
      return true;
    }
    return (type instanceof NumericType || !isInferred)
        && readBytes(
            numberReader, type instanceof DecimalType ? toRoundedBytes(cell) : cell.toBytes(), row);
  }

  private boolean readDateTime(Cell cell, int row) {
    long localMillis = (long) cell.number();
    if (type instanceof DateType && !cell.hasTimeOfDay()) {
      vector.setLong(row, localMillis / Cell.MILLIS_PER_DAY);
    } else if (type instanceof TimestampNTZType) {
      vector.setLong(row, localMillis * 1000);
    } else if (type instanceof TimestampType) {
      vector.setLong(row, cell.toDateTime().atZone(zone).toInstant().toEpochMilli() * 1000);
    } else {
      return false;
    }
    return true;
  }

  /** Text that looks like a number or a boolean is converted only to a type that the user chose. */
  private boolean readText(Cell cell, int row) {
    return !(isInferred && (type instanceof NumericType || type instanceof BooleanType))
        && readBytes(textReader, cell.toText().strip().getBytes(UTF_8), row);
  }

  private boolean readBytes(ValueReader reader, byte[] text, int row) {
    return reader.read(text, 0, text.length, vector, row);
  }
}
