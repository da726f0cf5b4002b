package dev.longshore.format.csv;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.ProvisionalType;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.ScalarSampler;
import dev.longshore.format.value.TypeMerger;
import dev.longshore.format.value.ValueSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Infers the schema of CSV files: the union of their headers, with the types of their values.
 *
 * @param knownSchema the schema that is being evolved; empty in the initial inference
 * @param recordLimit the maximum number of records sampled in a file
 */
record CsvSchemaInferrer(
    CsvDialect dialect,
    ValueSettings valueSettings,
    CaseSensitivity caseSensitivity,
    StructType knownSchema,
    long recordLimit)
    implements SchemaInferrer {

  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    FieldMatcher matcher =
        new FieldMatcher(
            knownSchema, caseSensitivity, CaseSensitivity.readsOtherCase(dialect.options(), true));
    CsvRecordCursor records =
        new CsvRecordCursor(dialect, name -> matcher.matchName(name).index() >= 0);
    records.openFile(file);
    List<String> columns =
        ColumnNames.createNames(records.getFirstRow(), dialect.hasHeader(), caseSensitivity)
            .subList(0, records.getUsedWidth());
    List<DataType> types =
        infersTypes()
            ? sampleTypes(records, matcher.matchNames(columns))
            : Collections.nCopies(columns.size(), DataTypes.NullType);
    return StructTypes.of(
        IntStream.range(0, columns.size())
            .mapToObj(index -> StructTypes.createField(columns.get(index), types.get(index)))
            .toList());
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    Options options = dialect.options();
    boolean addsColumns =
        earlier.isEmpty()
            || !knownSchema.isEmpty()
            || options.find(FormatOptions.MERGE_SCHEMA).orElse(true);
    Map<String, String> namesByKey = new HashMap<>();
    Stream.of(earlier.fieldNames())
        .forEach(name -> namesByKey.put(caseSensitivity.toKey(name), name));
    List<StructField> renamedFields = new ArrayList<>();
    for (StructField field : later.fields()) {
      String earlierName = namesByKey.get(caseSensitivity.toKey(field.name()));
      if (earlierName != null || addsColumns) {
        renamedFields.add(
            StructTypes.createField(
                earlierName == null ? field.name() : earlierName, field.dataType()));
      }
    }
    return TypeMerger.forText(options).mergeColumns(earlier, StructTypes.of(renamedFields));
  }

  @Override
  public StructType finishSchema(StructType merged) {
    return StructTypes.of(
        Stream.of(ProvisionalType.resolveTypes(merged).fields())
            .map(field ->
                field.dataType() instanceof NullType
                    ? StructTypes.withType(field, DataTypes.StringType)
                    : field)
            .toList());
  }

  @Override
  public boolean canSplit(FileStore store, FileInfo file) throws IOException {
    return infersTypes() && new CsvRecordCursor(dialect, name -> true).canSplit(store, file);
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType schema) {
    return new CsvSchemaInferrer(dialect, valueSettings, caseSensitivity, schema, recordLimit);
  }

  @Override
  public Optional<SchemaInferrer> limitRecords(long recordCount) {
    return Optional.of(
        new CsvSchemaInferrer(dialect, valueSettings, caseSensitivity, knownSchema, recordCount));
  }

  private boolean infersTypes() {
    return dialect.options().get(SchemaOptions.INFER_COLUMN_TYPES);
  }

  private List<DataType> sampleTypes(CsvRecordCursor records, FieldMatcher.Match[] matches)
      throws IOException {
    ScalarInferrer inferrer =
        ScalarInferrer.forCsv(
            dialect.createValueReaders(valueSettings), records, records.getDelimiter());
    ScalarSampler[] samplers =
        Stream.of(matches)
            .map(match ->
                inferrer.createSampler(
                    match.index() < 0 ? null : knownSchema.fields()[match.index()]))
            .toArray(ScalarSampler[]::new);
    for (long count = 0; count < recordLimit && records.nextRecord(); count++) {
      if (!records.isRepeatedHeader()) {
        sampleRecord(records.getFields(), samplers);
      }
    }
    return Stream.of(samplers).map(ScalarSampler::toType).toList();
  }

  private static void sampleRecord(CsvFields fields, ScalarSampler[] samplers) {
    for (int index = 0; index < Math.min(samplers.length, fields.getCount()); index++) {
      if (samplers[index].isOpen() && !fields.equalsNullValue(index)) {
        int start = fields.getTrimmedStart(index);
        if (start < fields.getEnd(index)) {
          samplers[index].addValue(fields.getBytes(index), start, fields.getTrimmedEnd(index));
        }
      }
    }
  }
}
