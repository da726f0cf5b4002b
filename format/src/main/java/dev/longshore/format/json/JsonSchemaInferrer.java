package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.ProvisionalType;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.TypeMerger;
import dev.longshore.format.value.ValueSettings;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Infers the schema of JSON files, ignoring malformed records.
 *
 * @param known the schema that is being evolved; empty for the first inference
 * @param recordLimit the maximum number of records sampled in a file
 */
record JsonSchemaInferrer(
    ValueSettings values,
    CaseSensitivity caseSensitivity,
    StructType known,
    long recordLimit,
    boolean usesFastPath)
    implements SchemaInferrer {
  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    JsonSyntax syntax = new JsonSyntax(values.options(), usesFastPath);
    JsonRecordCursor records = new JsonRecordCursor(syntax);
    JsonTypeRules rules =
        new JsonTypeRules(
            values.options(), caseSensitivity, syntax.createValueReaders(values), records);
    UndoLog log = rules.getUndoLog();
    InferredTypeNode root = new InferredTypeNode(rules, 0, null, known);
    JsonRecordCursor.RecordHandler handler =
        new JsonRecordCursor.RecordHandler() {
          @Override
          public int scanRecord(byte[] bytes, int start) {
            return root.scanValue(bytes, start, 0);
          }

          @Override
          public void readTokens(JsonParser parser) throws IOException {
            root.addValue(parser);
          }

          @Override
          public void rollBackRecord() {
            log.rollBackChanges();
          }
        };
    records.openFile(file);
    for (long count = 0; count < recordLimit && records.readNextRecord(handler); count++) {
      log.commitChanges();
    }
    return root.toType() instanceof StructType columns ? columns : StructTypes.EMPTY;
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return TypeMerger.forText(values.options()).mergeColumns(earlier, later);
  }

  @Override
  public StructType finishSchema(StructType merged) {
    DataType finished =
        JsonTypeRules.finishType(
            ProvisionalType.resolveTypes(merged),
            values.options().get(FormatOptions.DROP_FIELD_IF_ALL_NULL));
    return finished instanceof StructType columns ? columns : StructTypes.EMPTY;
  }

  @Override
  public boolean canSplit(FileStore store, FileInfo file) throws IOException {
    return new JsonRecordCursor(new JsonSyntax(values.options(), usesFastPath))
        .canSplit(store, file);
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType schema) {
    return new JsonSchemaInferrer(values, caseSensitivity, schema, recordLimit, usesFastPath);
  }

  @Override
  public Optional<SchemaInferrer> limitRecords(long recordCount) {
    return Optional.of(
        new JsonSchemaInferrer(values, caseSensitivity, known, recordCount, usesFastPath));
  }
}
