package dev.longshore.table.commit;

import dev.longshore.core.store.Location;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A live data file of a table.
 *
 * @param rowCount includes deleted rows; {@link #UNKNOWN_ROW_COUNT} if the table does not record it
 * @param partitionValues by logical name, the values of the partition columns that the file need
 *     not store, as text
 * @param deletesId identifies the deletes that apply to the file; empty if there are none
 */
public record TableFile(
    Location location,
    long size,
    long rowCount,
    Map<String, @Nullable String> partitionValues,
    String deletesId)
    implements Serializable {
  public static final long UNKNOWN_ROW_COUNT = -1;

  public boolean hasDeletes() {
    return !deletesId.isEmpty();
  }
}
