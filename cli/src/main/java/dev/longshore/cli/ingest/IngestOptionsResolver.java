package dev.longshore.cli.ingest;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.Clock;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.options.ExcelOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds the command's defaults for a source and its table to the user's options. */
record IngestOptionsResolver(FileStoreFactory stores, String source, TargetTable table) {
  private static final long FIRST_FILE_POLL_INTERVAL_MILLIS = 1000;

  /**
   * Returns all options of the stream.
   *
   * @param waitForFirstFile whether to wait for a first file, without which there is no schema
   */
  Options resolveOptions(
      Options provided,
      Optional<StreamStatus> lastStatus,
      List<Location> outputDirectories,
      boolean waitForFirstFile)
      throws IOException {
    FileFilter fileFilter =
        FileFilter.of(stores, source, provided, ZoneId.systemDefault(), List.of(table.location()));
    for (Location directory : outputDirectories) {
      if (fileFilter.findKeyInSource(directory).isPresent()
          || table.location().contains(directory)) {
        throw new CommandException(
            "%s is inside the source or the table. Specify a separate directory."
                .formatted(Formatters.formatPath(directory)));
      }
    }
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put(SchemaOptions.INFER_COLUMN_TYPES.getKey(), "true");
    all.put(SchemaOptions.SCHEMA_LOCATION.getKey(), table.getCheckpointLocation().toString());
    if (isTableInSource(fileFilter, provided)) {
      all.put(SourceOptions.EXCLUDED_DIRECTORY.getKey(), table.location().toString());
    }
    all.putAll(provided.asMap());
    Options last =
        lastStatus
            .filter(run -> run.loadPath().equals(fileFilter.getLoadPath().toString()))
            .map(run -> Options.of(run.options()))
            .filter(options ->
                options
                    .find(SourceOptions.PATH_GLOB_FILTER)
                    .equals(provided.find(SourceOptions.PATH_GLOB_FILTER)))
            .orElse(Options.NONE);
    if (last.isSet(SourceOptions.FORMAT)) {
      // Later runs reuse the detected format, which avoids listing the source.
      all.putIfAbsent(SourceOptions.FORMAT.getKey(), last.get(SourceOptions.FORMAT));
    } else {
      all.put(SourceOptions.FORMAT.getKey(), resolveFormat(fileFilter, provided, waitForFirstFile));
    }
    if (Options.of(all).get(SourceOptions.FORMAT).strip().equalsIgnoreCase("excel")) {
      all.putIfAbsent(ExcelOptions.HEADER_ROWS.getKey(), "1");
    }
    return Options.of(all);
  }

  /** Returns {@code options} without those that make a batch read write or delete anything. */
  static Options removeWriteOptions(Options options) {
    Map<String, String> kept = new HashMap<>(options.asMap());
    kept.keySet()
        .removeIf(key ->
            Stream.of(
                    SchemaOptions.SCHEMA_LOCATION,
                    FormatOptions.BAD_RECORDS_PATH,
                    NotificationOptions.TEARDOWN)
                .anyMatch(option -> option.getKey().equalsIgnoreCase(key)));
    return Options.of(kept);
  }

  private boolean isTableInSource(FileFilter fileFilter, Options provided) throws IOException {
    Optional<String> key = fileFilter.findKeyInSource(table.location());
    if (table.location().contains(fileFilter.getBase())
        || key.equals(Optional.of(fileFilter.getBase().key()))) {
      throw new CommandException(
          "The source %s is inside the table's directory. Use a separate directory for the table."
              .formatted(Formatters.formatPath(fileFilter.getLoadPath())));
    } else if (key.isPresent() && provided.isSet(SourceOptions.EXCLUDED_DIRECTORY)) {
      throw new CommandException(
          "A table inside its source requires %s, which is already set. Move the table outside the source."
              .formatted(SourceOptions.EXCLUDED_DIRECTORY));
    }
    return key.isPresent();
  }

  private static String resolveFormat(
      FileFilter fileFilter, Options provided, boolean waitForFirstFile) throws IOException {
    Optional<String> requestedFormat = provided.find(SourceOptions.FORMAT);
    FormatDetector detector = new FormatDetector(fileFilter, provided);
    while (waitForFirstFile && !detector.hasFiles()) {
      Clock.SYSTEM.sleep(FIRST_FILE_POLL_INTERVAL_MILLIS);
      detector = new FormatDetector(fileFilter, provided);
    }
    if (!detector.hasFiles() && (requestedFormat.isEmpty() || !fileFilter.sourceExists())) {
      throw new CommandException(
          "There are no files in %s. Check the path, or add --watch to wait for some."
              .formatted(Formatters.formatPath(fileFilter.getLoadPath())));
    }
    if (requestedFormat.isEmpty()) {
      return detector.detectFormat();
    } else if (!provided.isSet(SourceOptions.PATH_GLOB_FILTER)) {
      detector.validateFormat(requestedFormat.get());
    }
    return requestedFormat.get();
  }
}
