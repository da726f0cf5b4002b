package dev.longshore.format;

import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's files sequentially, reusing its buffers. A result has the spec's output columns
 * and is valid until the next call.
 *
 * <p>Content that violates the format causes a {@link CorruptFileException}. A failure of the
 * {@link FileInput} propagates unchanged, so that it is never reported as corruption.
 */
public sealed interface Decoder extends Closeable {
  /** Opens {@code input}, discarding any unread rows of the previous file. */
  void open(FileInput input) throws IOException;

  /** The path of the open archive entry within its archive; null if the file is no archive. */
  default @Nullable String getArchiveEntry() {
    return null;
  }

  /** A decoder that fills column vectors. */
  non-sealed interface Columnar extends Decoder {
    /** The next rows of the open file, or null at its end. */
    @Nullable ColumnarBatch nextBatch() throws IOException;
  }

  /** A decoder that returns one row at a time. */
  non-sealed interface RowBased extends Decoder {
    /** The next row of the open file, or null at its end. */
    @Nullable InternalRow nextRow() throws IOException;
  }
}
