package dev.longshore.format.csv;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.DecodeListener.ChangeType;
import dev.longshore.format.DecodeListener.Scope;
import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Decodes CSV files into column vectors, each by its own header. */
final class CsvDecoder implements Decoder.Columnar {
  private final ReadPlan plan;
  private final DecodeListener listener;
  private final CsvRecordCursor records;
  private final CsvFields fields;
  private final RowBuilder rows;
  private final CsvColumnMapping.Mapper mapper;
  private final CsvVariantReader variants;
  private final boolean hasHeader;
  private final boolean rejectsTrailingDelimiters;

  /** By index in the value schema; null for a column that is pruned. */
  private final @Nullable CsvColumnReader[] columns;

  private final @Nullable MutableColumnVector singleVariantColumn;

  private List<String> firstRow = List.of();
  private int usedWidth;
  private @Nullable CsvColumnReader[] columnsByField = {};
  private CsvColumnMapping mapping = new CsvColumnMapping(List.of(), new FieldMatcher.Match[0], 0);

  CsvDecoder(ReadPlan plan, CsvDialect dialect, DecodeListener listener) {
    ValueReaders readers = dialect.createValueReaders(plan.values());
    this.plan = plan;
    this.listener = listener;
    this.mapper = new CsvColumnMapping.Mapper(plan, dialect);
    this.records = new CsvRecordCursor(dialect, mapper::isKnownColumn);
    this.fields = records.getFields();
    this.rows = new RowBuilder(plan, records, listener);
    this.variants = new CsvVariantReader(readers);
    this.hasHeader = dialect.hasHeader();
    this.rejectsTrailingDelimiters = plan.getOptions().isSet(FormatOptions.MODE);
    this.columns = createColumnReaders(readers);
    this.singleVariantColumn =
        plan.findSingleVariantColumn()
            .map(field ->
                rows.getBatch()
                    .getRootVector()
                    .getChild(plan.getValueSchema().fieldIndex(field.name())))
            .orElse(null);
  }

  @Override
  public void open(FileInput input) throws IOException {
    records.openFile(input);
    List<String> newFirstRow = records.getFirstRow();
    boolean isSame =
        hasHeader ? newFirstRow.equals(firstRow) : newFirstRow.size() == firstRow.size();
    if (!isSame || records.getUsedWidth() != usedWidth) {
      CsvColumnMapping newMapping =
          mapper.mapColumns(newFirstRow, records.getUsedWidth(), input.location());
      checkUnknownColumns(newMapping, input);
      mapping = newMapping;
      columnsByField =
          Stream.of(newMapping.matches())
              .map(match -> match.index() < 0 ? null : columns[match.index()])
              .toArray(CsvColumnReader[]::new);
      firstRow = newFirstRow;
      usedWidth = records.getUsedWidth();
    }
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    return rows.nextBatch(this::readRecord);
  }

  @Override
  public void close() {}

  private @Nullable CsvColumnReader[] createColumnReaders(ValueReaders readers) {
    StructField[] schemaFields = plan.getValueSchema().fields();
    Predicate<StructField> isPruned = plan.createSkippedColumnFilter();
    boolean failsOnWidening = plan.getOptions().get(FormatOptions.FAIL_ON_WIDENED_FIELDS);
    @Nullable CsvColumnReader[] columnReaders = new CsvColumnReader[schemaFields.length];
    for (int index = 0; index < schemaFields.length; index++) {
      StructField field = schemaFields[index];
      DataType type = ValueReaders.getPhysicalType(field.dataType());
      boolean isVariant = VariantBytes.isVariant(type);
      ValueReaders fieldReaders = readers.forField(field);
      ValueReader reader = isVariant ? variants::readValue : fieldReaders.createReader(type);
      boolean detectsWidening =
          failsOnWidening || (plan.failsOnWiderTypes() && !FieldMetadata.isHinted(field));
      MutableColumnVector vector = rows.getBatch().getRootVector().getChild(index);
      columnReaders[index] =
          isPruned.test(field)
              ? null
              : new CsvColumnReader(
                  field,
                  vector,
                  reader,
                  CsvColumnReader.Kind.of(type),
                  detectsWidening ? fieldReaders : null);
    }
    return columnReaders;
  }

  private void checkUnknownColumns(CsvColumnMapping newMapping, FileInput input) {
    List<String> unknown = singleVariantColumn == null ? newMapping.getUnknownNames() : List.of();
    if (!unknown.isEmpty() && plan.getOptions().get(FormatOptions.FAIL_ON_UNKNOWN_FIELDS)) {
      throw createMismatchError(
          "%s has the columns %s, which are not in the schema".formatted(input.location(), unknown),
          FormatOptions.FAIL_ON_UNKNOWN_FIELDS);
    } else if (!unknown.isEmpty() && plan.failsOnNewFields()) {
      throw listener.createSchemaChangeError(ChangeType.NEW_FIELDS, Scope.FILE, unknown.toString());
    }
  }

  private boolean readRecord() throws IOException {
    if (!records.nextRecord()) {
      return false;
    }
    int row = rows.getBatch().getRowIndex();
    if (singleVariantColumn == null) {
      readFields(row);
    } else if (!variants.readRecord(mapping.names(), fields, singleVariantColumn, row)) {
      rows.markBadRecord("it is too large for a VARIANT");
    }
    String quotingError = records.getQuotingError();
    if (quotingError != null) {
      rows.markBadRecord(quotingError);
    }
    if (fields.getCount() != mapping.getWidth()) {
      handleFieldCountMismatch();
    }
    return true;
  }

  private void readFields(int row) throws IOException {
    FieldMatcher.Match[] matches = mapping.matches();
    int count = Math.min(fields.getCount(), matches.length);
    for (int index = 0; index < count; index++) {
      if (fields.isNull(index)) {
        continue;
      }
      CsvColumnReader column = columnsByField[index];
      if (column != null) {
        if (!column.readField(fields, index, row)) {
          addTypeMismatch(index, column);
        }
      } else if (matches[index].index() < 0) {
        addUnmappedField(index, matches[index].kind());
      }
    }
  }

  private void addUnmappedField(int index, FieldMatcher.Kind kind) {
    if (!plan.isRescueEnabled()) {
      if (index >= mapping.usedWidth()) {
        rows.markBadRecord("it has a value after the last column of the header");
      }
      return;
    }
    String name = mapping.names().get(index);
    String text = fields.getText(index);
    if (kind == FieldMatcher.Kind.PARTITION) {
      rows.addPartitionValue(name, text, RescuedFields.quoteString(text));
    } else {
      rows.addUnknownField(name, RescuedFields.quoteString(text));
    }
  }

  private void addTypeMismatch(int index, CsvColumnReader column) throws IOException {
    String name = mapping.names().get(index);
    rows.addTypeMismatch(column.field(), name, RescuedFields.quoteString(fields.getText(index)));
    if (column.needsWiderType(fields, index)) {
      if (plan.getOptions().get(FormatOptions.FAIL_ON_WIDENED_FIELDS)) {
        throw createMismatchError(
            "%s has a value of %s that needs a wider type than %s"
                .formatted(rows.formatPosition(), name, column.field().dataType().sql()),
            FormatOptions.FAIL_ON_WIDENED_FIELDS);
      }
      rows.markWiderType();
    }
  }

  /** Trailing delimiters lose no value, so they make a record bad only if {@code mode} is set. */
  private void handleFieldCountMismatch() {
    boolean hasExtraValue = false;
    for (int index = mapping.getWidth(); index < fields.getCount(); index++) {
      if (!fields.isNull(index) && !fields.isBlank(index)) {
        hasExtraValue = true;
        rows.addUnknownField(
            ColumnNames.createPositionalName(index),
            RescuedFields.quoteString(fields.getText(index)));
      }
    }
    String reason =
        "it has " + fields.getCount() + " values where " + mapping.getWidth() + " are expected";
    if (fields.getCount() < mapping.usedWidth()) {
      rows.markBadRecord(reason);
    } else if (hasExtraValue || rejectsTrailingDelimiters) {
      rows.markFullyRescuedBadRecord(reason);
    }
  }

  private static CloudFilesException createMismatchError(String problem, Option<Boolean> option) {
    return new CloudFilesException(
        ErrorCode.CF_CSV_SCHEMA_MISMATCH,
        "%s. Change the schema, or set %s to false.".formatted(problem, option));
  }
}
