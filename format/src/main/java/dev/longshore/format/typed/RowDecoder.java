package dev.longshore.format.typed;

import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.jspecify.annotations.Nullable;

/** Converts a reader's rows to output rows. */
final class RowDecoder implements Decoder.RowBased {
  private final TypedReader.RowBased reader;
  private final FileCursor file;
  private final int columnCount;
  private final JoinedRow padded = new JoinedRow();
  private @Nullable FileSchemaMapping mapping;
  private boolean isPrefix;

  RowDecoder(TypedReader.RowBased reader, FileCursor file, int columnCount) {
    this.reader = reader;
    this.file = file;
    this.columnCount = columnCount;
  }

  @Override
  public void open(FileInput input) throws IOException {
    mapping = file.openFile(input);
    if (mapping != null) {
      isPrefix = mapping.isPrefix();
      padded.withRight(
          new GenericInternalRow(Math.max(0, columnCount - mapping.getSelectedFields().size())));
    }
  }

  @Override
  public @Nullable InternalRow nextRow() throws IOException {
    for (InternalRow stored;
        mapping != null
            && (stored = file.callReader(() -> Optional.ofNullable(reader.nextRow())).orElse(null))
                != null; ) {
      InternalRow row = isPrefix ? padded.withLeft(stored) : file.convertRow(mapping, stored);
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
