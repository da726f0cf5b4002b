package dev.longshore.table.write;

import java.io.IOException;

interface BatchSink {
  /** Consumes a batch of at least one row. Its vectors may be reused after the call. */
  void writeBatch(VectorBatch batch) throws IOException;
}
