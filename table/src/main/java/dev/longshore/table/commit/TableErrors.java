package dev.longshore.table.commit;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;

/** The errors that all table formats share. */
public final class TableErrors {
  private TableErrors() {}

  /**
   * @param feature a noun phrase
   */
  public static CloudFilesException createUnsupportedFeatureError(Location table, String feature) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_FEATURE_NOT_SUPPORTED,
        "The table %s has %s, which `longshore ingest` cannot honour. Load it with a cloudFiles query in Spark instead; with checkpointLocation %s, the query continues where `ingest` stopped."
            .formatted(table, feature, table.resolve("_checkpoint")));
  }

  public static CloudFilesException createReplacedTableError(Location table) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_CONFLICT,
        "The table %s was deleted, moved or created anew while it was in use. Run the command again."
            .formatted(table));
  }

  public static CloudFilesException createOverwrittenCommitError(Location commitFile) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_CONFLICT,
        "Another writer overwrote the commit %s, so rows may be missing. Run `longshore verify --rows`, and `longshore retry --replace` for each file that it names."
            .formatted(commitFile));
  }

  public static CloudFilesException createSchemaError(Location table, String problem) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_SCHEMA_MISMATCH, "Cannot write to %s. %s".formatted(table, problem));
  }
}
