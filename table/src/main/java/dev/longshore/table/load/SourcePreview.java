package dev.longshore.table.load;

import dev.longshore.core.store.FileInfo;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.ScanTask;
import dev.longshore.format.scan.ScanTaskReader;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.format.shim.ScalaCollections;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonGenerator;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a source's files and their first rows.
 *
 * @param rows each as a JSON object, formatted as by Spark's {@code toJSON}
 */
public record SourcePreview(StructType schema, List<String> rows) {
  /** Reads without a checkpoint, and writes nothing unless an option of {@code source} does. */
  public static SourcePreview readPreview(LoadSource source, int maxRows) throws IOException {
    SourceFileLister lister = source.getLister();
    lister.checkSourceExists();
    List<FileInfo> files = lister.listAllFiles();
    ResolvedSchema schema =
        source.createSchemaResolver(false).resolveForBatch(source.getDeclaredSchema(), lister);
    SourceScan scan = source.createScan(schema, files, Provenance.NONE);
    List<FileSplit> splits =
        IntStream.range(0, files.size())
            .mapToObj(index -> FileSplit.ofWholeFile(index, files.get(index)))
            .toList();
    SourcePreview preview = new SourcePreview(schema.getFullSchema(), new ArrayList<>());
    JSONOptions options =
        new JSONOptions(
            ScalaCollections.toScalaMap(Map.<String, String>of()),
            source.getTimeZone().getId(),
            "");
    try (ScanTaskReader reader = scan.openReader(new ScanTask(0, splits))) {
      for (Object item; preview.rows.size() < maxRows && (item = reader.readNext()) != null; ) {
        InternalRow constants = scan.getConstants(reader.getCurrentSplit().file());
        int rowCount = item instanceof ColumnarBatch batch ? batch.numRows() : 1;
        for (int index = 0; index < rowCount && preview.rows.size() < maxRows; index++) {
          InternalRow decoded =
              item instanceof ColumnarBatch batch ? batch.getRow(index) : (InternalRow) item;
          preview.addRow(new JoinedRow(decoded, constants), scan.getRowSchema(), options);
        }
      }
    }
    return preview;
  }

  private void addRow(InternalRow row, StructType rowSchema, JSONOptions options) {
    @Nullable Object[] values = new Object[schema.size()];
    for (int index = 0; index < values.length; index++) {
      StructField field = schema.fields()[index];
      values[index] =
          new BoundReference(rowSchema.fieldIndex(field.name()), field.dataType(), true).eval(row);
    }
    StringWriter json = new StringWriter();
    JacksonGenerator generator = new JacksonGenerator(schema, json, options);
    generator.write(new GenericInternalRow(values));
    generator.close();
    rows.add(json.toString());
  }
}
