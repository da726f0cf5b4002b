package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Decodes JSON files into column vectors. */
final class JsonDecoder implements Decoder.Columnar, JsonRecordCursor.RecordHandler {
  private final JsonRecordCursor records;
  private final RowBuilder rows;
  private final RecordDecoder decoder;
  private final ValueScanner scanner;

  @FunctionalInterface
  private interface RecordDecoder {
    void read(JsonParser parser) throws IOException;
  }

  JsonDecoder(ReadPlan plan, JsonSyntax syntax, DecodeListener listener) {
    this.records = new JsonRecordCursor(syntax);
    this.rows = new RowBuilder(plan, records, listener);
    JsonFieldReaders readers = new JsonFieldReaders(plan, syntax, rows, records);
    StructField variantColumn = plan.findSingleVariantColumn().orElse(null);
    if (variantColumn == null) {
      JsonStructReader reader = readers.createRecordReader();
      this.decoder = createColumnDecoder(reader, rows);
      this.scanner = reader.createScanner(rows.getBatch().getRootVector());
    } else {
      this.decoder = createVariantDecoder(plan, variantColumn, readers, rows);
      this.scanner = ValueScanner.NONE;
    }
  }

  @Override
  public void open(FileInput input) throws IOException {
    records.openFile(input);
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    return rows.nextBatch(this::readRecord);
  }

  @Override
  public int scanRecord(byte[] bytes, int start) {
    return scanner.scanValue(bytes, start, rows.getBatch().getRowIndex());
  }

  @Override
  public void readTokens(JsonParser parser) throws IOException {
    decoder.read(parser);
  }

  @Override
  public void rollBackRecord() {
    rows.rollBackRecord();
  }

  @Override
  public void close() {}

  private boolean readRecord() throws IOException {
    boolean isFound = records.readNextRecord(this);
    String parseError = records.getParseError();
    if (isFound && parseError != null) {
      rows.markBadRecord(parseError);
    }
    return isFound;
  }

  private static RecordDecoder createColumnDecoder(JsonStructReader reader, RowBuilder rows) {
    return parser -> reader.readRecord(parser, rows);
  }

  private static RecordDecoder createVariantDecoder(
      ReadPlan plan, StructField field, JsonFieldReaders readers, RowBuilder rows) {
    JsonFieldReader reader = readers.createVariantReader();
    MutableColumnVector column =
        rows.getBatch().getRootVector().getChild(plan.getValueSchema().fieldIndex(field.name()));
    return parser -> {
      if (reader.read(parser, column, rows.getBatch().getRowIndex()) != null) {
        rows.markBadRecord("it is too large for a VARIANT, or repeats a key");
      }
    };
  }
}
