package dev.longshore.format.typed;

import dev.longshore.core.store.Location;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.rescue.ParsePolicy.BadRecordAction;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.typed.ValueConverter.FieldMapping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Maps the rows of files that have one schema to output rows. */
final class FileSchemaMapping {
  private final ReadPlan plan;
  private final List<Integer> selectedFields = new ArrayList<>();
  private final List<ValueConverter.PartitionValue> partitionValues = new ArrayList<>();
  private final int[] sourceIndexes;
  private final BitSet computedColumns = new BitSet();
  private final ValueConverter.StructConverter converter;
  private final StructType selectedSchema;
  private final boolean mayRescue;
  private final List<Filter> filters;
  private final List<Filter> filtersIfNaNIsRevealed;

  /** The index of the output's rescue or corrupt-record column, or -1. */
  private final int rescueIndex;

  private final RescuedFields rescuedFields = new RescuedFields();
  private final ValueConverter.RescuedValue rescuedValue = new ValueConverter.RescuedValue();

  FileSchemaMapping(TypedDecoderFactory factory, StructType file) {
    this.plan = factory.plan();
    List<String> output = List.of(plan.spec().output().fieldNames());
    String rescueName =
        plan.isRescueEnabled() ? plan.spec().rescueColumn() : plan.policy().corruptColumn();
    this.rescueIndex = rescueName == null ? -1 : output.indexOf(rescueName);
    this.sourceIndexes = new int[output.size()];
    Arrays.fill(sourceIndexes, -1);
    List<FieldMapping> fields = selectFields(factory, file, output);
    this.selectedSchema =
        StructTypes.of(selectedFields.stream().map(i -> file.fields()[i]).toList());
    this.mayRescue = fields.stream().anyMatch(FieldMapping::mayRescue);
    // A skipped row must not be one that is counted as rescued, is logged, or stops the read.
    boolean needsAllRows = mayRescue && (factory.countsRescuedRows() || !plan.isRescueEnabled());
    List<Filter> candidates = needsAllRows ? List.of() : factory.filters();
    this.filters = new FilterSelector(plan, file, false).selectFilters(candidates);
    this.filtersIfNaNIsRevealed = new FilterSelector(plan, file, true).selectFilters(candidates);
    boolean mayDropRows = mayRescue && dropsBadRecords();
    for (FieldMapping field : fields) {
      if (field.targetIndex() >= 0 && field.accessor().isIdentity() && !mayDropRows) {
        sourceIndexes[field.targetIndex()] = field.sourceIndex();
      } else if (field.targetIndex() >= 0) {
        computedColumns.set(field.targetIndex());
      }
    }
    if (mayRescue && rescueIndex >= 0) {
      computedColumns.set(rescueIndex);
    }
    if (factory.getOutputKind() == DecoderFactory.OutputKind.VECTORS) {
      fields.removeIf(field -> field.targetIndex() >= 0 && sourceIndexes[field.targetIndex()] >= 0);
    }
    this.converter = new ValueConverter.StructConverter(fields, output.size());
  }

  void startFile(Location file) {
    partitionValues.forEach(value -> value.startFile(file));
  }

  /** Returns the filters that may be tested against the file's statistics. */
  List<Filter> getFilters(boolean statisticsRevealNaN) {
    return statisticsRevealNaN ? filtersIfNaNIsRevealed : filters;
  }

  /** Returns the indexes of the file's fields that must be read. */
  List<Integer> getSelectedFields() {
    return selectedFields;
  }

  /** Returns the index of the selected field that {@code column} is without conversion, or -1. */
  int getSourceIndex(int column) {
    return sourceIndexes[column];
  }

  /** Returns the output columns that need {@link #convertRow}. Others with no source are null. */
  BitSet getComputedColumns() {
    return computedColumns;
  }

  /** Whether each row needs {@link #convertRow}, even if matching vectors are passed through. */
  boolean needsConversion() {
    return !computedColumns.isEmpty() || mayRescue;
  }

  /** Whether the selected fields are the first output columns unchanged, and the others null. */
  boolean isPrefix() {
    return !needsConversion()
        && IntStream.range(0, selectedFields.size())
            .allMatch(i -> i < sourceIndexes.length && sourceIndexes[i] == i);
  }

  /** Returns the output row without the columns that are passed through; null if it is dropped. */
  @Nullable InternalRow convertRow(InternalRow stored, Location file, DecodeListener listener)
      throws IOException {
    rescuedFields.clear();
    GenericInternalRow row = converter.convertRow(stored, rescuedValue, rescuedFields);
    if (rescuedFields.isEmpty()) {
      return row;
    } else if (plan.isRescueEnabled()) {
      listener.onRescuedRow();
    } else if (!plan.policy()
        .handleBadRecord(
            "the file's types differ from the schema's in " + findMismatchedNames(stored),
            () -> ValueJson.toJson(stored, selectedSchema),
            file::toString,
            listener)) {
      return null;
    }
    if (rescueIndex >= 0) {
      row.update(
          rescueIndex, UTF8String.fromString(plan.rescue().drainToJson(rescuedFields, file)));
    }
    return row;
  }

  private boolean dropsBadRecords() {
    BadRecordAction action = plan.policy().action();
    return !plan.isRescueEnabled()
        && (action == BadRecordAction.DROP || action == BadRecordAction.DIVERT);
  }

  private List<String> findMismatchedNames(InternalRow stored) {
    List<String> names = new ArrayList<>();
    for (FieldMapping field : converter.fields()) {
      field.accessor().convertAt(stored, field.sourceIndex(), rescuedValue);
      if (rescuedValue.pollJson() != null) {
        names.add(field.name());
      }
    }
    return names;
  }

  /** Selects the fields that the output needs, and reindexes them on both sides. */
  private List<FieldMapping> selectFields(
      TypedDecoderFactory factory, StructType file, List<String> output) {
    StructType dataSchema = plan.spec().dataSchema();
    List<FieldMapping> allFields = new ConverterFactory(plan, false).mapFields(file, dataSchema);
    // Whether a row is dropped, and what is logged of it, must not depend on column pruning.
    boolean needsRescuedFields = rescueIndex >= 0 || dropsBadRecords();
    boolean needsAllFields =
        dropsBadRecords()
            && plan.policy().action() == BadRecordAction.DIVERT
            && allFields.stream().anyMatch(FieldMapping::mayRescue);
    Map<String, Integer> outputIndexes = new HashMap<>();
    output.forEach(name -> outputIndexes.put(name, outputIndexes.size()));
    List<FieldMapping> fields = new ArrayList<>();
    for (FieldMapping field : allFields) {
      int column =
          field.targetIndex() < 0
              ? -1
              : outputIndexes.getOrDefault(dataSchema.fields()[field.targetIndex()].name(), -1);
      if (column >= 0 || needsAllFields || (needsRescuedFields && field.mayRescue())) {
        ValueConverter.Accessor accessor = field.accessor();
        if (accessor.converter() instanceof ValueConverter.Mismatch mismatch
            && factory.isPartitionColumn(field.name())) {
          var value =
              new ValueConverter.PartitionValue(
                  field.name(), mismatch.type(), plan.caseSensitivity());
          partitionValues.add(value);
          accessor = new ValueConverter.Accessor(accessor.getter(), value);
        }
        fields.add(new FieldMapping(field.name(), selectedFields.size(), column, accessor));
        selectedFields.add(field.sourceIndex());
      }
    }
    return fields;
  }
}
