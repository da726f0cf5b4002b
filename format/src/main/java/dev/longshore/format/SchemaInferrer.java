package dev.longshore.format;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** Infers a data schema file by file, on the driver or in tasks. Thread-safe. */
public interface SchemaInferrer extends Serializable {
  /** The schema of one split. Its types may be provisional, such as the null type. */
  StructType sampleFile(FileInput file) throws IOException;

  /** Merges two samples. Associative, with the empty struct as the identity. */
  StructType mergeSamples(StructType earlier, StructType later);

  /** Resolves the provisional types of a merged sample, and orders its columns. */
  StructType finishSchema(StructType merged);

  /** Whether sampling reads a file's records, as opposed to only its stored schema. */
  default boolean readsContent() {
    return true;
  }

  /** Whether merging the samples of splits of {@code file} equals sampling the whole file. */
  default boolean canSplit(FileStore store, FileInfo file) throws IOException {
    return false;
  }

  /**
   * An inferrer for evolving {@code known}. It may ignore values that will be rescued, so that they
   * do not mask another value that widens a column or adds a field to it.
   */
  default SchemaInferrer withKnownSchema(StructType known) {
    return this;
  }

  /**
   * An inferrer that samples only the first {@code recordCount} records of each file; empty unless
   * the format's decoder can verify a provisional schema.
   */
  default Optional<SchemaInferrer> limitRecords(long recordCount) {
    return Optional.empty();
  }
}
