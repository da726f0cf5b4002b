package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.store.Location;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How rows are written, as opposed to how files are read.
 *
 * @param provenance if empty, that of the table, or {@link Provenance#FILE} for a new one
 * @param partitionBy if empty, the table's partitioning, or none for a new one
 * @param maxBadShare the share of rescued rows above which a file is quarantined, from 0 to 1
 */
public record LoadSettings(
    Optional<Provenance> provenance,
    List<String> partitionBy,
    ChangePolicy changePolicy,
    Optional<Location> quarantineDirectory,
    OptionalDouble maxBadShare) {
  public static final LoadSettings DEFAULTS =
      new LoadSettings(
          Optional.empty(),
          List.of(),
          ChangePolicy.REPORT,
          Optional.empty(),
          OptionalDouble.empty());

  static CloudFilesException createConflictError(String message) {
    return new CloudFilesException(ErrorCode.CF_INVALID_LOAD_SETTING, message);
  }
}
