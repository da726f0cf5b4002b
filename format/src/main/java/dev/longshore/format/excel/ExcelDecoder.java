package dev.longshore.format.excel;

import dev.longshore.format.DecodeListener;
import dev.longshore.format.DecodeListener.ChangeType;
import dev.longshore.format.DecodeListener.Scope;
import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.FieldMatcher.Match;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReaders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Decodes the selected sheets of workbooks into column vectors, each by its own header. */
final class ExcelDecoder implements Decoder.Columnar {
  private final ReadPlan plan;
  private final DecodeListener listener;
  private final SheetCursor cursor;
  private final RowBuilder rows;
  private final FieldMatcher fields;
  private final CellFormatter formatter;
  private final String sheetColumn;

  /** By index in the value schema; null for a column that is pruned. */
  private final @Nullable ExcelColumnReader[] columns;

  /** Null between sheets. */
  private @Nullable ExcelColumnMapping mapping;

  private @Nullable Cell sheetName;

  ExcelDecoder(ReadPlan plan, DecodeListener listener) {
    this.plan = plan;
    this.listener = listener;
    this.cursor = new SheetCursor(plan.getOptions(), plan.caseSensitivity());
    this.rows = new RowBuilder(plan, cursor, listener);
    this.fields = FieldMatcher.ofColumns(plan);
    this.formatter = new CellFormatter(plan.getOptions());
    this.sheetColumn = cursor.getSheetColumn();
    this.columns = createColumnReaders();
  }

  @Override
  public void open(FileInput input) throws IOException {
    mapping = null;
    cursor.openFile(input);
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    return rows.nextBatch(this::readRecord);
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }

  private @Nullable ExcelColumnReader[] createColumnReaders() {
    StructField[] schemaFields = plan.getValueSchema().fields();
    Predicate<StructField> isPruned = plan.createSkippedColumnFilter();
    ValueReaders readers = new ValueReaders(plan.values(), Map.of());
    @Nullable ExcelColumnReader[] columnReaders = new ExcelColumnReader[schemaFields.length];
    for (int index = 0; index < schemaFields.length; index++) {
      MutableColumnVector vector = rows.getBatch().getRootVector().getChild(index);
      if (!isPruned.test(schemaFields[index])) {
        columnReaders[index] =
            new ExcelColumnReader(plan, schemaFields[index], vector, readers, formatter);
      }
    }
    return columnReaders;
  }

  private boolean readRecord() throws IOException {
    while (mapping == null || !cursor.nextRow()) {
      mapping = null;
      if (!cursor.nextSheet()) {
        return false;
      }
      mapping = startSheet();
    }
    if (sheetName != null && !storeCell(sheetName, mapping.getSheetColumnMatch())) {
      rescueCell(sheetName, mapping.getSheetColumnMatch(), sheetColumn);
    }
    SheetHeader header = cursor.getHeader();
    for (Cell cell : cursor.getCells()) {
      int index = cursor.getColumnIndex(cell);
      Match match = mapping.getMatch(index);
      if (formatter.isNull(cell) || (match.index() < 0 && cell.isBlank())) {
        continue;
      } else if (match.index() < 0 && mapping.isPositional() && !plan.isRescueEnabled()) {
        rows.markBadRecord("it has a value after the last column of the schema");
      }
      if (!storeCell(cell, match)) {
        rescueCell(cell, match, header.getName(index));
      }
    }
    return true;
  }

  private ExcelColumnMapping startSheet() {
    SheetHeader header = cursor.getHeader();
    ExcelColumnMapping next = new ExcelColumnMapping(plan, fields, header, sheetColumn);
    List<String> unknownNames = next.listUnknownNames();
    if (!unknownNames.isEmpty() && plan.failsOnNewFields()) {
      throw listener.createSchemaChangeError(
          ChangeType.NEW_FIELDS, Scope.FILE, unknownNames.toString());
    }
    sheetName =
        sheetColumn.isEmpty() ? null : Cell.ofText(0, Cell.Kind.TEXT, cursor.getSheetName());
    return next;
  }

  /** Stores the cell in its column; returns false if it has none or does not fit. */
  private boolean storeCell(Cell cell, Match match) {
    if (match.index() < 0) {
      return false;
    }
    ExcelColumnReader column = columns[match.index()];
    return column == null || column.readCell(cell, rows.getBatch().getRowIndex());
  }

  private void rescueCell(Cell cell, Match match, String name) {
    ExcelColumnReader column = match.index() < 0 ? null : columns[match.index()];
    if (column != null) {
      rows.addTypeMismatch(column.getField(), column.getField().name(), cell.toJson());
      if (column.needsWiderType(cell)) {
        rows.markWiderType();
      }
    } else if (match.kind() == FieldMatcher.Kind.PARTITION) {
      rows.addPartitionValue(name, cell.toText(), cell.toJson());
    } else {
      rows.addUnknownField(name, cell.toJson());
      if (match.kind() == FieldMatcher.Kind.UNKNOWN && plan.failsOnNewFields()) {
        rows.markNewField();
      } else if (match.kind() == FieldMatcher.Kind.DUPLICATE && !plan.isRescueEnabled()) {
        rows.markBadRecord("it has a second value for the column " + name);
      }
    }
  }
}
