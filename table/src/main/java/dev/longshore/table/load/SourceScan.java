package dev.longshore.table.load;

import dev.longshore.core.store.FileInfo;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.scan.ReadErrorHandler;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.ScanTaskReader;
import dev.longshore.format.schema.PartitionColumns;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a task needs to read its splits. A row consists of the decoded columns, followed
 * by those that are constant within a file: path columns, then provenance.
 */
record SourceScan(
    SourceFileIo fileIo,
    DecoderFactory decoders,
    StructType decodedSchema,
    PartitionColumns pathColumns,
    Provenance provenance,
    boolean evolves,
    Instant plannedAt)
    implements Serializable {

  StructType getConstantSchema() {
    return StructTypes.concatFields(pathColumns.getSchema(), provenance.getSchema());
  }

  StructType getRowSchema() {
    return StructTypes.concatFields(decodedSchema, getConstantSchema());
  }

  ScanTaskReader openReader(ScanTask task) throws IOException {
    ReadErrorHandler errorHandler =
        new ReadErrorHandler(fileIo.getOptions(), fileIo.getStoreFactory(), plannedAt, true);
    return new ScanTaskReader(task, fileIo.getSplitOpener(), decoders, errorHandler, evolves);
  }

  InternalRow getConstants(FileInfo file) throws IOException {
    StructField[] pathFields = pathColumns.getSchema().fields();
    InternalRow pathValues = pathColumns.getValues(file.key());
    List<@Nullable Object> values = new ArrayList<>();
    for (int index = 0; index < pathFields.length; index++) {
      values.add(pathValues.get(index, pathFields[index].dataType()));
    }
    values.addAll(
        provenance.getValues(fileIo.getSplitOpener().store().getRoot(), file.key(), plannedAt));
    return new GenericInternalRow(values.toArray());
  }
}
