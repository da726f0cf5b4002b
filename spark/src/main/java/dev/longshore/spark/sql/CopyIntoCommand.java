package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.spark.shim.PortableCommand;
import dev.longshore.spark.sql.syntax.CopyInto;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code COPY INTO}: one batch read of the files that the table lacks, and one commit. */
final class CopyIntoCommand extends PortableCommand.Action {
  private static final Logger LOG = LoggerFactory.getLogger(CopyIntoCommand.class);
  private static final int MAX_PREVIEW_ROWS = 50;
  private static final StructType RESULT_SCHEMA =
      new StructType()
          .add("num_affected_rows", DataTypes.LongType)
          .add("num_inserted_rows", DataTypes.LongType)
          .add("num_skipped_corrupt_files", DataTypes.LongType);

  private final SparkSession spark;
  private final CopyInto statement;
  private @Nullable Dataset<Row> validatedRows;

  /** {@code rows} is null if there is nothing to load. */
  private record Load(
      CopyColumns columns,
      long number,
      Map<String, FileInfo> filesByPath,
      long corruptFileCount,
      @Nullable Dataset<Row> rows) {}

  CopyIntoCommand(SparkSession spark, CopyInto statement) {
    this.spark = spark;
    this.statement = statement;
  }

  @Override
  protected String getDescription() {
    return "COPY INTO " + statement.table();
  }

  @Override
  protected StructType resolveResultSchema() throws IOException {
    Integer rowCount = statement.validatedRowCount();
    if (rowCount == null) {
      return RESULT_SCHEMA;
    }
    Load load = RowErrors.callUnwrapped(this::planLoad);
    if (load.rows() == null) {
      return load.columns().target().delta().schema();
    }
    Dataset<Row> rows = rowCount == CopyInto.ALL_ROWS ? load.rows() : load.rows().limit(rowCount);
    validatedRows = load.columns().simulateWrite(rows);
    return validatedRows.schema();
  }

  @Override
  protected List<Row> runStatement() throws IOException {
    return RowErrors.callUnwrapped(
        statement.validatedRowCount() == null ? this::loadFiles : this::validateRows);
  }

  private List<Row> validateRows() {
    if (validatedRows == null) {
      return List.of();
    }
    validatedRows.write().format("noop").mode("append").save();
    return validatedRows.takeAsList(MAX_PREVIEW_ROWS);
  }

  private List<Row> loadFiles() throws IOException {
    // Repeats only after a concurrent run has committed, which may have loaded the same files.
    while (true) {
      Load load = planLoad();
      CopyColumns columns = load.columns();
      OptionalLong rowCount =
          load.rows() == null
              ? OptionalLong.of(0)
              : columns
                  .target()
                  .commitLoad(
                      load.number(), load.filesByPath(), load.rows(), columns.mergesSchema());
      if (rowCount.isPresent()) {
        return List.of(
            RowFactory.create(rowCount.getAsLong(), rowCount.getAsLong(), load.corruptFileCount()));
      }
    }
  }

  private Load planLoad() throws IOException {
    CopyTarget target = CopyTarget.open(spark, statement.table());
    CopySource source =
        new CopySource(spark, statement.source(), target.table().findDirectory().orElseThrow());
    Map<String, FileInfo> files = source.listFiles();
    long lastLoad = target.recoverLastLoad();
    if (!statement.isForced()) {
      removeLoadedFiles(target.log(), lastLoad, files, source.getConfig().options());
    }
    source.removeUnsettledFiles(files);

    CopyScan scan = new CopyScan(source.getConfig(), source.getBaseDirectory());
    if (statement.validatedRowCount() != null) {
      scan = scan.withoutBadRecordsPath();
    }
    Map<FileInfo, SplitReport.Outcome> skipped = scan.findSkippedFiles(List.copyOf(files.values()));
    files.values().removeIf(skipped::containsKey);
    CopyColumns columns = new CopyColumns(statement, target, source.getConfig().options());
    return new Load(
        columns,
        lastLoad + 1,
        files,
        Collections.frequency(skipped.values(), SplitReport.Outcome.SKIPPED_CORRUPTED),
        scan.planRead(List.copyOf(files.values())).map(columns::mapColumns).orElse(null));
  }

  /** Removes the loaded files from {@code filesByPath}, except those that are to be read again. */
  private void removeLoadedFiles(
      CopyLog log, long lastLoad, Map<String, FileInfo> filesByPath, Options options)
      throws IOException {
    Map<String, FileInfo> changedFiles = new LinkedHashMap<>();
    log.visitFiles(
        lastLoad,
        loaded -> {
          FileInfo current = filesByPath.remove(loaded.key());
          if (current == null || current.isSameVersion(loaded)) {
            return;
          }
          // The log has no checksum, so only another size proves that the content differs.
          if (current.size() != loaded.size() && !options.isSet(SourceOptions.ALLOW_OVERWRITES)) {
            throw createChangeError(loaded, current);
          }
          changedFiles.put(loaded.key(), current);
        });
    if (options.get(SourceOptions.ALLOW_OVERWRITES)) {
      filesByPath.putAll(changedFiles);
    } else if (!changedFiles.isEmpty()) {
      LOG.warn(
          "COPY INTO {} skips {} files that were modified after they were loaded, such as {}."
              + " To load one again, use FILES and the copy option force",
          statement.table(),
          changedFiles.size(),
          changedFiles.keySet().iterator().next());
    }
  }

  private CloudFilesException createChangeError(FileInfo loaded, FileInfo current) {
    return new CloudFilesException(
        ErrorCode.CF_FILE_CHANGED_AFTER_READ,
        ("%s changed from %d to %d bytes after it was loaded, so %s lacks its current content."
                + " To continue, set allowOverwrites in FORMAT_OPTIONS: true loads a changed file"
                + " again in full and keeps its earlier rows; false ignores changes.")
            .formatted(loaded.key(), loaded.size(), current.size(), statement.table()));
  }
}
