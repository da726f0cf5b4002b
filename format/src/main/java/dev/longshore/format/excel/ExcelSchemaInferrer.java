package dev.longshore.format.excel;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.ProvisionalType;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.TypeMerger;
import dev.longshore.format.value.ValueReaders;
import dev.longshore.format.value.ValueSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Infers the schema of workbooks: the union of their sheets' columns, with the types of the cells.
 *
 * @param knownSchema the schema that is being evolved; empty in the initial inference
 * @param maxRows how many rows of each sheet are sampled
 */
record ExcelSchemaInferrer(
    ValueSettings valueSettings,
    CaseSensitivity caseSensitivity,
    StructType knownSchema,
    long maxRows)
    implements SchemaInferrer {
  private static final Set<DataType> TEMPORAL_TYPES =
      Set.of(DataTypes.DateType, DataTypes.TimestampNTZType);

  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    try (SheetCursor cursor = new SheetCursor(getOptions(), caseSensitivity)) {
      cursor.openFile(file);
      StructType merged = StructTypes.EMPTY;
      while (cursor.nextSheet()) {
        merged = mergeSamples(merged, sampleSheet(cursor));
      }
      String sheetColumn = cursor.getSheetColumn();
      return sheetColumn.isEmpty() || merged.isEmpty()
          ? merged
          : mergeSamples(StructTypes.EMPTY.add(sheetColumn, DataTypes.StringType), merged);
    }
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return createTypeMerger().mergeColumns(earlier, later);
  }

  @Override
  public StructType finishSchema(StructType merged) {
    return StructTypes.withNullsAsStrings(ProvisionalType.resolveTypes(merged));
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType schema) {
    return new ExcelSchemaInferrer(valueSettings, caseSensitivity, schema, maxRows);
  }

  @Override
  public Optional<SchemaInferrer> limitRecords(long recordCount) {
    return Optional.of(
        new ExcelSchemaInferrer(valueSettings, caseSensitivity, knownSchema, recordCount));
  }

  private Options getOptions() {
    return valueSettings.options();
  }

  /** Reads the rows even if no type is inferred, because a column need not have a header. */
  private StructType sampleSheet(SheetCursor cursor) throws IOException {
    SheetHeader header = cursor.getHeader();
    boolean infersTypes = getOptions().get(SchemaOptions.INFER_COLUMN_TYPES);
    CellFormatter formatter = new CellFormatter(getOptions());
    ScalarInferrer inferrer =
        ScalarInferrer.forJson(new ValueReaders(valueSettings, Map.of()), cursor, undoStep -> {});
    FieldMatcher matcher =
        new FieldMatcher(
            knownSchema, caseSensitivity, CaseSensitivity.readsOtherCase(getOptions(), true));
    List<CellSampler> samplers = new ArrayList<>();
    BitSet usedColumns = (BitSet) header.namedColumns().clone();
    for (long rowCount = 0; rowCount < maxRows && cursor.nextRow(); rowCount++) {
      for (Cell cell : cursor.getCells()) {
        int index = cursor.getColumnIndex(cell);
        if (cell.isBlank() || formatter.isNull(cell)) {
          continue;
        }
        usedColumns.set(index);
        while (infersTypes && samplers.size() <= index) {
          int known = matcher.matchName(header.getName(samplers.size())).index();
          samplers.add(new CellSampler(inferrer, known < 0 ? null : knownSchema.fields()[known]));
        }
        if (infersTypes) {
          samplers.get(index).addCell(cell);
        }
      }
    }
    // Without a header, a blank column keeps its position among the others.
    usedColumns.set(0, header.names().isEmpty() ? usedColumns.length() : 0);
    TypeMerger merger = createTypeMerger();
    return StructTypes.of(
        usedColumns.stream()
            .mapToObj(index ->
                StructTypes.createField(
                    header.getName(index),
                    index < samplers.size()
                        ? samplers.get(index).toType(merger)
                        : DataTypes.NullType))
            .toList());
  }

  private TypeMerger createTypeMerger() {
    return TypeMerger.forText(getOptions())
        .withConflictResolver(ExcelSchemaInferrer::mergeTemporalTypes);
  }

  private static @Nullable DataType mergeTemporalTypes(
      TypeMerger merger, DataType earlier, DataType later) {
    return TEMPORAL_TYPES.contains(earlier) && TEMPORAL_TYPES.contains(later)
        ? DataTypes.TimestampNTZType
        : null;
  }
}
