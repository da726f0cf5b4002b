package dev.longshore.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.Options;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.format.typed.TypedFormat;
import dev.longshore.format.typed.TypedReader;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** A format whose files contain only their schema, as DDL. */
final class DdlFormat extends TypedFormat {
  DdlFormat() {
    super(DecoderFactory.OutputKind.ROWS);
  }

  @Override
  protected TypedReader.Factory createReaderFactory(SessionSettings settings, Options options) {
    return Reader::new;
  }

  private static final class Reader implements TypedReader.RowBased {
    @Override
    public StructType openFile(SeekableFileStream file) throws IOException {
      return StructType.fromDDL(new String(file.readAllBytes(), UTF_8).strip());
    }

    @Override
    public void selectFields(List<Integer> fields) {}

    @Override
    public InternalRow nextRow() {
      return null;
    }

    @Override
    public void close() {}
  }
}
