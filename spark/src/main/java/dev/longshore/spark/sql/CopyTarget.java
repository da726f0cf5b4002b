package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.spark.shim.DeltaInternals;
import dev.longshore.spark.shim.DeltaMetadata;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.sql.syntax.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The Delta table of a {@code COPY INTO}, and the commits that its {@link CopyLog} describes. */
record CopyTarget(SparkSession spark, SqlTable table, DeltaMetadata delta, CopyLog log) {
  private static final String USER_METADATA = "spark.databricks.delta.commitInfo.userMetadata";

  private record Commit(String attempt, long rowCount) {}

  static CopyTarget open(SparkSession spark, TableName name) throws IOException {
    SqlTable table =
        SqlTable.find(spark, name)
            .orElseThrow(() -> createTargetError(name, "there is no such table"));
    DeltaMetadata delta = table.delta();
    if (delta == null) {
      throw createTargetError(name, "its format is " + table.getProvider());
    }
    Location directory =
        table.findDirectory().orElseThrow().resolve("_copy_into/" + delta.creationId() + "/");
    CopyLog log =
        new CopyLog(
            SourceConfig.of(spark, Map.of()).getStoreFactory().openStore(directory), directory);
    return new CopyTarget(spark, table, delta, log);
  }

  private static CloudFilesException createTargetError(TableName name, String problem) {
    return new CloudFilesException(
        ErrorCode.CF_SQL_INVALID_TARGET,
        "Cannot COPY INTO %1$s: %2$s. Create a Delta table first: CREATE TABLE %1$s USING delta."
            .formatted(name, problem));
  }

  /** Returns the number of the latest committed load, or 0, after completing its record. */
  long recoverLastLoad() throws IOException {
    long load = readCommittedLoad();
    while (log.isRecorded(load + 1)) {
      load++;
      // Either a concurrent run has just committed, or Delta has expired the transaction id.
      if (!table.properties().containsKey("delta.setTransactionRetentionDuration")
          && readCommittedLoad() < load) {
        throw log.createDamageError("load " + load + " is recorded, but the table lacks it");
      }
    }
    recordLoad(load);
    return load;
  }

  /**
   * Appends the rows and records their files, both or neither.
   *
   * @return the number of rows, or empty if a concurrent run has committed {@code load}
   */
  OptionalLong commitLoad(
      long load, Map<String, FileInfo> filesByPath, Dataset<Row> rows, boolean mergesSchema)
      throws IOException {
    String attempt = log.createAttempt(load, filesByPath);
    String marker = getMarkerPrefix() + attempt;
    try {
      rows.write()
          .format("delta")
          .mode("append")
          .option("txnAppId", getAppId())
          .option("txnVersion", load)
          .option("mergeSchema", mergesSchema)
          .option("userMetadata", (spark.conf().get(USER_METADATA, "") + " " + marker).strip())
          .saveAsTable(table.name().toSql());
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (readCommittedLoad() >= load
          && findCommit(load).filter(commit -> !commit.attempt().equals(attempt)).isPresent()) {
        return OptionalLong.empty();
      }
      throw e;
    }
    Commit commit =
        findCommit(load)
            .orElseThrow(() -> log.createDamageError("load " + load + " has no commit"));
    log.recordLoad(load, () -> Optional.of(commit.attempt()));
    return commit.attempt().equals(attempt)
        ? OptionalLong.of(commit.rowCount())
        : OptionalLong.empty();
  }

  private void recordLoad(long load) throws IOException {
    log.recordLoad(load, () -> findCommit(load).map(Commit::attempt));
  }

  private long readCommittedLoad() {
    return DeltaInternals.findTransactionVersion(spark, delta.table(), getAppId()).orElse(0);
  }

  /** Searches the history from its end, where the commit nearly always is. */
  private Optional<Commit> findCommit(long load) {
    Pattern pattern = Pattern.compile(Pattern.quote(getMarkerPrefix()) + "(" + load + "-\\S+)$");
    for (int limit = 1; ; limit *= 32) {
      List<Row> commits =
          spark
              .sql("DESCRIBE HISTORY %s LIMIT %d".formatted(table.name().toSql(), limit))
              .selectExpr(
                  "coalesce(userMetadata, '')",
                  "coalesce(bigint(try_element_at(operationMetrics, 'numOutputRows')), 0)")
              .collectAsList();
      for (Row commit : commits) {
        Matcher marker = pattern.matcher(commit.getString(0));
        if (marker.find()) {
          return Optional.of(new Commit(marker.group(1), commit.getLong(1)));
        }
      }
      if (commits.size() < limit) {
        return Optional.empty();
      }
    }
  }

  private String getAppId() {
    return "longshore-copy-into-" + delta.creationId();
  }

  private String getMarkerPrefix() {
    return "COPY INTO " + delta.creationId() + "/";
  }
}
