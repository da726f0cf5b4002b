package dev.longshore.format.binaryfile;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** Creates one row for each file, with only the columns that the query selects. */
record WholeFileDecoders(List<ColumnReader> columns, boolean readsContent)
    implements DecoderFactory {
  /** Computes one column's value, in Spark's internal representation. */
  @FunctionalInterface
  interface ColumnReader extends Serializable {
    Object readValue(FileInput input) throws IOException;
  }

  @Override
  public OutputKind getOutputKind() {
    return OutputKind.ROWS;
  }

  @Override
  public boolean canSplit(FileStore store, FileInfo file) {
    return false;
  }

  @Override
  public Decoder createDecoder(DecodeListener listener) {
    return new Decoder.RowBased() {
      private @Nullable FileInput pendingInput;

      @Override
      public void open(FileInput input) {
        pendingInput = input;
      }

      @Override
      public @Nullable InternalRow nextRow() throws IOException {
        FileInput input = pendingInput;
        pendingInput = null;
        return input == null ? null : createRow(input);
      }

      @Override
      public void close() {}
    };
  }

  private InternalRow createRow(FileInput input) throws IOException {
    Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns.get(i).readValue(input);
    }
    return new GenericInternalRow(values);
  }
}
