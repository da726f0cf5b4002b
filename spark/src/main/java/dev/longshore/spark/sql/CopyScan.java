package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.BatchAttempt;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.TaskReportStore;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.spark.scan.ReportMode;
import dev.longshore.spark.scan.ScanContext;
import dev.longshore.spark.scan.TaskResultCollector;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.source.SourceResolver;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Reads the files of one load. A skipped file is tried again by the next run, so it must contribute
 * no rows. If the options allow skipping, a first pass therefore finds the files to leave out.
 */
record CopyScan(SourceConfig config, Location base) {
  /** Returns a copy that drops bad records instead of writing them to {@code badRecordsPath}. */
  CopyScan withoutBadRecordsPath() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(config.options().asMap());
    if (options.remove(FormatOptions.BAD_RECORDS_PATH.getKey()) != null) {
      options.put(SourceOptions.IGNORE_CORRUPT_FILES.getKey(), "true");
      options.put(SourceOptions.IGNORE_MISSING_FILES.getKey(), "true");
      if (config.options().find(FormatOptions.MODE).orElse(null)
          != FormatOptions.ParseMode.FAILFAST) {
        options.put(FormatOptions.MODE.getKey(), FormatOptions.ParseMode.DROPMALFORMED.name());
      }
    }
    return withOptions(Options.of(options));
  }

  private CopyScan withOptions(Options options) {
    return new CopyScan(new SourceConfig(config.spark(), options, config.hadoopConf()), base);
  }

  private boolean skipsFiles() {
    Options options = config.options();
    return options.isSet(FormatOptions.BAD_RECORDS_PATH)
        || options.get(SourceOptions.IGNORE_CORRUPT_FILES)
        || options.get(SourceOptions.IGNORE_MISSING_FILES);
  }

  /** Returns why each file that the options skip cannot be read. */
  Map<FileInfo, SplitReport.Outcome> findSkippedFiles(List<FileInfo> files) throws IOException {
    Map<FileInfo, SplitReport.Outcome> skipped = new HashMap<>();
    if (files.isEmpty() || !skipsFiles()) {
      return skipped;
    }
    ScanContext context = resolveFiles(files);
    try (TemporaryDirectory directory = TemporaryDirectory.create()) {
      TaskReportStore reports =
          new TaskReportStore(LocalStore.INSTANCE, directory.getLocation(), Runnable::run);
      BatchAttempt attempt = new BatchAttempt(0, files.size(), 0);
      TaskResultCollector results =
          new TaskResultCollector(
              context, reports.createWriter(attempt), ReportMode.WRITE_ON_DRIVER);
      List<FileSplit> splits =
          IntStream.range(0, files.size())
              .mapToObj(index -> FileSplit.ofWholeFile(index, files.get(index)))
              .toList();
      readAllRows(context.createMicroBatchRelation(() -> splits, results));
      results.awaitReports();
      reports.readReports(reports.listFiles(files.size())).getOrDefault(attempt, List.of()).stream()
          .flatMap(report -> report.splits().stream())
          .filter(split -> split.outcome() != SplitReport.Outcome.READ)
          .forEach(split -> skipped.put(files.get((int) split.sequenceNumber()), split.outcome()));
    }
    return skipped;
  }

  /** Plans a read that skips no file. Returns empty if the files have no record. */
  Optional<LogicalPlan> planRead(List<FileInfo> files) throws IOException {
    if (files.isEmpty()) {
      return Optional.empty();
    }
    Options options =
        withoutBadRecordsPath()
            .config
            .options()
            .with(SourceOptions.IGNORE_CORRUPT_FILES.getKey(), "false")
            .with(SourceOptions.IGNORE_MISSING_FILES.getKey(), "false");
    ScanContext context = withOptions(options).resolveFiles(files);
    BaseRelation relation = context.createBatchRelation(files);
    if (context.schema().isDeclared()) {
      // Fails if the files have no column because they are malformed.
      readAllRows(relation);
      return Optional.empty();
    }
    return Optional.of(SparkInternals.createLogicalPlan(relation));
  }

  /** Declares a placeholder schema if inference finds no column, as in corrupt files. */
  private ScanContext resolveFiles(List<FileInfo> files) throws IOException {
    SourceResolver resolver = new SourceResolver(config);
    try {
      return resolver.resolveFiles(base, files, null);
    } catch (CloudFilesException e) {
      if (!e.errorClass().equals(ErrorCode.CF_FAILED_TO_INFER_SCHEMA_OTHER.getErrorClass())) {
        throw e;
      }
      return resolver.resolveFiles(base, files, new StructType().add("_c0", DataTypes.StringType));
    }
  }

  private void readAllRows(BaseRelation relation) {
    config.spark().baseRelationToDataFrame(relation).write().format("noop").mode("append").save();
  }
}
