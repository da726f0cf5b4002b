package dev.longshore.table.audit;

import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;

/** A data file with the positions of its deleted rows. */
record LiveFile(TableFile file, BitSet deletedRows) implements Serializable {
  static LiveFile of(TableSnapshot snapshot, TableFile file) throws IOException {
    BitSet deletedRows = new BitSet();
    for (long position : snapshot.readDeletedPositions(file)) {
      deletedRows.set(Math.toIntExact(position));
    }
    return new LiveFile(file, deletedRows);
  }

  /** Returns the number of rows at positions {@code [start, end)} that are not deleted. */
  int countLiveRows(int start, int end) {
    return end - start - (deletedRows.isEmpty() ? 0 : deletedRows.get(start, end).cardinality());
  }

  /** Adds the location, which the Parquet library omits from its errors. */
  IOException createReadError(Exception cause) {
    return new IOException(
        "Cannot process the data file %s: %s".formatted(file.location(), cause.getMessage()),
        cause);
  }
}
