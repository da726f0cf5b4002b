package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.sql.syntax.TableName;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * {@code cloud_files_state(checkpoint)} or {@code (TABLE(name))}: a row for each file in the
 * ledgers.
 */
final class StateFunction {
  static final String NAME = "cloud_files_state";

  private StateFunction() {}

  static LogicalPlan createPlan(TableFunctionArguments arguments) {
    SourceConfig config = SourceConfig.of(arguments.spark(), Map.of());
    TableName table = arguments.getSingleTable().orElse(null);
    String path = table == null ? arguments.getSinglePath().orElse("") : table.toString();
    if (path.isBlank() || !arguments.named().isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_STATE_INCORRECT_SQL_PARAMS,
          "Specify a checkpoint path or a table as the only argument: %1$s('/path') or %1$s(TABLE(name))."
              .formatted(NAME));
    }
    Optional<Location> checkpoint =
        table == null
            ? Optional.of(config.getStoreFactory().resolveLocation(path))
            : SqlTable.find(arguments.spark(), table)
                .flatMap(found -> findCheckpoint(arguments.spark(), found));
    return checkpoint
        .map(location -> new StateRelation(config, location, table == null ? null : path))
        .filter(relation -> Futures.callUnchecked(relation::hasLedger))
        .map(SparkInternals::createLogicalPlan)
        .orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_STATE_INVALID_CHECKPOINT_PATH,
                "%s contains no cloudFiles ledger. Specify a query's checkpointLocation, or a streaming table that reads files."
                    .formatted(path)));
  }

  /** Also finds the checkpoint of a table that {@code longshore ingest} loads. */
  private static Optional<Location> findCheckpoint(SparkSession spark, SqlTable table) {
    return Futures.callUnchecked(() -> StreamingTable.from(spark, table))
        .map(StreamingTable::getCheckpointLocation)
        .or(() -> table.findDirectory().map(directory -> directory.resolve("_checkpoint/")));
  }
}
