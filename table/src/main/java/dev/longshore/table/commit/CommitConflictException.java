package dev.longshore.table.commit;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;

/** Another writer invalidated a batch's data files. Nothing was committed. */
public final class CommitConflictException extends CloudFilesException {
  private static final long serialVersionUID = 1L;

  /**
   * @param change what the other writer did, as a verb phrase
   */
  public CommitConflictException(Location table, String change) {
    super(
        ErrorCode.CF_TABLE_CONFLICT,
        "Cannot commit to %s, because another writer %s. Run the command again."
            .formatted(table, change));
  }
}
