package dev.longshore.spark.sql;

import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.Location;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of {@code cloud_files_state}, and its value in Spark's internal form. */
record StateColumn(
    StructField field, BiFunction<LedgerInfo, FileEntry, @Nullable Object> extractor) {
  /**
   * The values that all entries of one ledger share.
   *
   * @param store any location in the source's store
   * @param flowName the table's name, if the state was requested by table
   */
  record LedgerInfo(String sourceId, Location store, @Nullable String flowName)
      implements Serializable {
    String toPath(String key) {
      return store.withKey(key).toString();
    }
  }

  static final List<StateColumn> ALL =
      List.of(
          ofString("path", (ledger, entry) -> ledger.toPath(entry.file().key())).asNonNullable(),
          of("size", DataTypes.LongType, (ledger, entry) -> entry.file().size()).asNonNullable(),
          ofTimestamp("create_time", entry -> Instant.ofEpochMilli(entry.file().modificationTime()))
              .asNonNullable(),
          ofTimestamp("discovery_time", entry -> Instant.ofEpochMilli(entry.discoveredAt())),
          ofTimestamp("commit_time", FileEntry::committedAt),
          ofTimestamp(
              "archive_time",
              entry ->
                  findCompletedCleanup(entry)
                      .map(it -> Instant.ofEpochMilli(it.time()))
                      .orElse(null)),
          ofString("source_id", (ledger, entry) -> ledger.sourceId()),
          ofTimestamp("processed_time", FileEntry::processedAt),
          ofString("ingestion_state", (ledger, entry) -> getIngestionState(entry)),
          ofString(
              "archive_mode",
              (ledger, entry) ->
                  findCompletedCleanup(entry).map(it -> it.getMode().name()).orElse(null)),
          ofString(
              "move_location",
              (ledger, entry) ->
                  findCompletedCleanup(entry)
                      .map(CleanupRecord::destination)
                      .filter(key -> !key.isEmpty())
                      .map(ledger::toPath)
                      .orElse(null)),
          ofString("flow_name", (ledger, entry) -> ledger.flowName()),
          ofString("discovery_mode", (ledger, entry) -> entry.discoveryMode().name()),
          ofString(
              "archive_problem",
              (ledger, entry) ->
                  Optional.ofNullable(entry.cleanup())
                      .map(CleanupRecord::reason)
                      .filter(reason -> !reason.isEmpty())
                      .orElse(null)),
          ofCount("row_count", ReadStatistics::rowCount),
          ofCount("rescued_row_count", ReadStatistics::rescuedRowCount));

  static StateColumn ofName(String name) {
    return ALL.stream().filter(column -> column.field.name().equals(name)).findAny().orElseThrow();
  }

  private static @Nullable String getIngestionState(FileEntry entry) {
    return entry.state() == FileEntry.IngestionState.WAITING ? null : entry.state().name();
  }

  private static Optional<CleanupRecord> findCompletedCleanup(FileEntry entry) {
    return Optional.ofNullable(entry.cleanup())
        .filter(it -> it.stage() == CleanupRecord.Stage.DONE);
  }

  private static StateColumn ofString(
      String name, BiFunction<LedgerInfo, FileEntry, @Nullable String> value) {
    return of(
        name,
        DataTypes.StringType,
        (ledger, entry) -> UTF8String.fromString(value.apply(ledger, entry)));
  }

  private static StateColumn ofCount(String name, Function<ReadStatistics, Long> count) {
    return of(
        name,
        DataTypes.LongType,
        (ledger, entry) -> entry.statistics() == null ? null : count.apply(entry.statistics()));
  }

  private static StateColumn ofTimestamp(
      String name, Function<FileEntry, @Nullable Instant> value) {
    return of(
        name,
        DataTypes.TimestampType,
        (ledger, entry) -> {
          Instant time = value.apply(entry);
          return time == null ? null : time.toEpochMilli() * 1000;
        });
  }

  private static StateColumn of(
      String name, DataType type, BiFunction<LedgerInfo, FileEntry, @Nullable Object> value) {
    return new StateColumn(DataTypes.createStructField(name, type, true), value);
  }

  private StateColumn asNonNullable() {
    return new StateColumn(
        DataTypes.createStructField(field.name(), field.dataType(), false), extractor);
  }
}
