package dev.longshore.table.commit;

import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** One version of a table. Usable while its {@link Table} is open. */
public interface TableSnapshot {
  /** Returns the Delta version, the Iceberg sequence number, or the Parquet sink's batch id. */
  long getVersion();

  /** Returns all columns with their names and ids in data files. An id takes precedence. */
  List<WriteField> getFields();

  /** Returns the last batch id of {@code queryId} in this version. */
  OptionalLong findLastBatchId(String queryId) throws IOException;

  /** Returns the live files. */
  List<TableFile> listFiles() throws IOException;

  /**
   * Returns false if statistics prove that no row of {@code file} has {@code value} in the
   * top-level string column with the logical name {@code column}.
   */
  boolean mayContain(TableFile file, String column, String value);

  /**
   * Returns the ascending, zero-based positions of the deleted rows. Throws if the file is not
   * Parquet or has equality deletes. Thread-safe.
   */
  long[] readDeletedPositions(TableFile file) throws IOException;
}
