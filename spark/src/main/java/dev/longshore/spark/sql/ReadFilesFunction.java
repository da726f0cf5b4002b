package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.StreamingQueryText.DEFAULT_SCHEMA_LOCATION;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.archive.EntryLister;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.sql.syntax.StreamingQueryText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code read_files(path, key => value, ...)}: a {@code cloudFiles} read with other defaults. */
final class ReadFilesFunction {
  static final String BATCH_FUNCTION_NAME = "read_files";

  /** The rewrite target of {@code STREAM read_files}, and its alias before Spark 4.2. */
  static final String STREAM_FUNCTION_NAME = StreamingQueryText.STREAM_FILES_FUNCTION;

  static final String LIST_FUNCTION_NAME = "list_files";

  private static final String SCHEMA = "schema";
  private static final int MAX_SAMPLED_ARCHIVES = 5;

  private final SparkSession spark;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Lists the files whose names determine the format. */
  private interface FileListing {
    List<FileInfo> listFiles(SourceFileLister source) throws IOException;
  }

  private ReadFilesFunction(TableFunctionArguments arguments, Optional<String> path) {
    spark = arguments.spark();
    options.put(
        "path",
        path.orElseThrow(
            () -> createUsageError("exactly one positional argument, the path, is required")));
    for (NamedArgumentExpression argument : arguments.named()) {
      String key = argument.key();
      addOption(
          key,
          arguments
              .evaluateAsString(argument.value())
              .orElseThrow(() -> createUsageError(key + " must be a constant, and not null")));
    }
  }

  private void addOption(String key, String value) {
    boolean isOption = !key.equalsIgnoreCase(SCHEMA) && !key.equals(DEFAULT_SCHEMA_LOCATION);
    if (options.put(isOption ? OptionKeys.toQualifiedKey(key) : key, value) != null) {
      throw createUsageError(key + " is specified twice");
    }
  }

  static LogicalPlan planBatch(TableFunctionArguments arguments) {
    ReadFilesFunction call = new ReadFilesFunction(arguments, arguments.getSinglePath());
    call.addDefaults(SourceFileLister::listAllFiles);
    return call.loadBatch();
  }

  static LogicalPlan planStream(TableFunctionArguments arguments) {
    ReadFilesFunction call = new ReadFilesFunction(arguments, arguments.getSinglePath());
    call.addDefaults(SourceFileLister::listLayoutSample);
    return call.loadStream();
  }

  /** {@code list_files(path, key => value, ...)}: a read of the format that has no content. */
  static LogicalPlan planListing(TableFunctionArguments arguments) {
    ReadFilesFunction call = new ReadFilesFunction(arguments, arguments.getSinglePath());
    call.addOption(SourceOptions.FORMAT.getKey(), "file");
    // Directories named key=value would add columns to the fixed ones.
    call.options.putIfAbsent(SchemaOptions.PARTITION_COLUMNS.getKey(), "");
    call.addDefaults(SourceFileLister::listAllFiles);
    return call.loadBatch();
  }

  /** {@code cloud_files(path, format[, options])}: a stream with the defaults of the source. */
  static LogicalPlan planCloudFiles(TableFunctionArguments arguments) {
    List<Expression> positional = arguments.positional();
    if (positional.size() < 2 || positional.size() > 3) {
      throw createCloudFilesUsageError();
    }
    String path =
        arguments
            .evaluateAsString(positional.get(0))
            .orElseThrow(ReadFilesFunction::createCloudFilesUsageError);
    ReadFilesFunction call = new ReadFilesFunction(arguments, Optional.of(path));
    if (positional.size() == 3) {
      arguments
          .evaluateAsMap(positional.get(2))
          .orElseThrow(ReadFilesFunction::createCloudFilesUsageError)
          .forEach(call::addOption);
    }
    call.options.put(
        SourceOptions.FORMAT.getKey(),
        arguments
            .evaluateAsString(positional.get(1))
            .orElseThrow(ReadFilesFunction::createCloudFilesUsageError));
    return call.loadStream();
  }

  private void addDefaults(FileListing listing) {
    options.putIfAbsent(SchemaOptions.INFER_COLUMN_TYPES.getKey(), "true");
    options.putIfAbsent(SourceOptions.USE_STRICT_GLOBBER.getKey(), "true");
    if (!options.containsKey(SourceOptions.FORMAT.getKey())) {
      options.put(
          SourceOptions.FORMAT.getKey(), Futures.callUnchecked(() -> detectFormat(listing)));
    }
  }

  private LogicalPlan loadBatch() {
    String schema = options.remove(SCHEMA);
    var reader = spark.read().format("cloudFiles").options(options);
    return SparkInternals.getAnalyzedPlan((schema == null ? reader : reader.schema(schema)).load());
  }

  private LogicalPlan loadStream() {
    String schema = options.remove(SCHEMA);
    Optional.ofNullable(options.remove(DEFAULT_SCHEMA_LOCATION))
        .ifPresent(path -> options.putIfAbsent(SchemaOptions.SCHEMA_LOCATION.getKey(), path));
    var reader = spark.readStream().format("cloudFiles").options(options);
    return SparkInternals.getAnalyzedPlan((schema == null ? reader : reader.schema(schema)).load());
  }

  private String detectFormat(FileListing listing) throws IOException {
    SourceConfig config = SourceConfig.of(spark, options);
    SourceFileLister source = config.createFileLister();
    List<FileInfo> files = listing.listFiles(source);
    if (files.isEmpty()) {
      source.checkSourceExists();
    }
    Set<Optional<String>> formats =
        listNames(config, source.getBaseDirectory(), files).stream()
            .map(FormatRegistry::findFormatByExtension)
            .collect(Collectors.toSet());
    Optional<String> singleFormat =
        formats.size() == 1 ? formats.iterator().next() : Optional.empty();
    return singleFormat.orElseThrow(() ->
        new CloudFilesException(
            ErrorCode.CF_UNABLE_TO_DETECT_FILE_FORMAT,
            ("Cannot detect a single format from the file names in %s. Add format => '...',"
                    + " and fileNamePattern => '...' if the directory contains other files.")
                .formatted(source.getBaseDirectory())));
  }

  /** The entries of the first archives stand for all archives, since each has to be opened. */
  private static List<String> listNames(SourceConfig config, Location base, List<FileInfo> files)
      throws IOException {
    FileStore store = config.getStoreFactory().openStore(base);
    List<String> names = new ArrayList<>();
    int archiveCount = 0;
    for (FileInfo file : files) {
      if (ArchiveType.findByName(file.key()).isEmpty()) {
        names.add(file.key());
      } else if (archiveCount++ < MAX_SAMPLED_ARCHIVES) {
        names.addAll(EntryLister.listFirstEntries(store, file, config.options()));
      }
    }
    return names;
  }

  private static CloudFilesException createUsageError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_READ_FILES_INCORRECT_SQL_PARAMS,
        "Cannot call read_files: %s. Write read_files('/path', format => 'json')."
            .formatted(problem));
  }

  private static CloudFilesException createCloudFilesUsageError() {
    return new CloudFilesException(
        ErrorCode.CF_READ_FILES_INCORRECT_SQL_PARAMS,
        "Cannot call cloud_files: it takes a path, a format and a map of options, all constant and"
            + " not null. Write cloud_files('/path', 'csv', map('header', 'true')).");
  }
}
