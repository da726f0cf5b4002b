package dev.longshore.format;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.sources.Filter;

/** Creates one decoder for each task. */
public interface DecoderFactory extends Serializable {
  /** The representation of a decoder's output. */
  enum OutputKind {
    /** Rows, from a {@link Decoder.RowBased}. */
    ROWS,
    /** Spark's own vectors, from a {@link Decoder.Columnar}. */
    VECTORS,
    /** {@code MutableColumnVector}s that every batch reuses, from a {@link Decoder.Columnar}. */
    COLUMNS
  }

  default OutputKind getOutputKind() {
    return OutputKind.COLUMNS;
  }

  /** Whether decoders read a file's bytes. If not, no file is fetched or looked up. */
  default boolean readsContent() {
    return true;
  }

  /** Whether reading splits of {@code file} independently produces exactly its rows. */
  boolean canSplit(FileStore store, FileInfo file) throws IOException;

  /**
   * Returns decoders that may omit rows which fail one of {@code filters}, and report their number.
   * The caller still applies the filters.
   *
   * @param countsRescuedRows whether every rescued row must be reported to the listener
   */
  default DecoderFactory withFilters(List<Filter> filters, boolean countsRescuedRows) {
    return this;
  }

  Decoder createDecoder(DecodeListener listener);
}
