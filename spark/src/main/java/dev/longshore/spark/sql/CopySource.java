package dev.longshore.spark.sql;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.SourceFileLister;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.sql.syntax.CopyInto;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that a {@code COPY INTO} selects, and the {@code cloudFiles} options that read them.
 */
final class CopySource {
  private static final Logger LOG = LoggerFactory.getLogger(CopySource.class);

  private final CopyInto.Source source;
  private final SourceConfig config;
  private final SourceFileLister lister;
  private final FileStore store;

  CopySource(SparkSession spark, CopyInto.Source source, Location tableDirectory)
      throws IOException {
    this.source = source;
    Map<String, String> options = toReaderOptions(source);
    options.putIfAbsent(SourceOptions.EXCLUDED_DIRECTORY.getKey(), tableDirectory.toString());
    config = SourceConfig.of(spark, options);
    FormatRegistry.of(config.options());
    lister = config.createFileLister();
    store = config.getStoreFactory().openStore(lister.getBaseDirectory());
  }

  /** Applies the defaults of Spark's own readers, which differ from those of a stream. */
  private static Map<String, String> toReaderOptions(CopyInto.Source source) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    source.options().forEach((key, value) -> options.put(OptionKeys.toQualifiedKey(key), value));
    boolean isCsv = source.format().equals("csv");
    // Databricks' manual spells the option both ways.
    String header = Optional.ofNullable(options.remove("cloudFiles.headers")).orElse("false");
    if (isCsv) {
      options.putIfAbsent(FormatOptions.HEADER.getKey(), header);
    }
    // Without merging, the columns that only some files have would be dropped.
    options.remove("mergeSchema");
    options.putIfAbsent(
        SchemaOptions.INFER_COLUMN_TYPES.getKey(),
        options.getOrDefault("inferSchema", String.valueOf(!isCsv)));
    options.putIfAbsent(SchemaOptions.SCHEMA_EVOLUTION_MODE.getKey(), "none");
    options.putIfAbsent(SourceOptions.USE_STRICT_GLOBBER.getKey(), "true");
    options.put(SourceOptions.FORMAT.getKey(), source.format());
    options.put("path", source.path());
    return options;
  }

  SourceConfig getConfig() {
    return config;
  }

  /** Partition directories are below this directory, also if {@code PATTERN} names some. */
  Location getBaseDirectory() {
    return lister.getBaseDirectory();
  }

  /** Returns the non-empty files by a path that is the same for every alias and symbolic link. */
  Map<String, FileInfo> listFiles() throws IOException {
    Map<String, FileInfo> filesByPath = new LinkedHashMap<>();
    String root = getBaseDirectory().getFileSystemUri() + "/";
    for (FileInfo file : source.fileNames().isEmpty() ? listMatchingFiles() : statNamedFiles()) {
      filesByPath.putIfAbsent(root + store.resolveRealKey(file.key()), file);
    }
    return filesByPath;
  }

  private List<FileInfo> listMatchingFiles() throws IOException {
    List<FileInfo> files;
    if (source.pattern() == null) {
      files = lister.listAllFiles();
    } else {
      String glob = Keys.toDirectoryKey(source.path()) + source.pattern().replaceFirst("^/+", "");
      files =
          new SourceConfig(config.spark(), config.options().with("path", glob), config.hadoopConf())
              .createFileLister()
              .listAllFiles();
    }
    if (files.isEmpty()) {
      lister.checkSourceExists();
    }
    return files;
  }

  private List<FileInfo> statNamedFiles() throws IOException {
    List<FileInfo> files = new ArrayList<>();
    for (String name : source.fileNames()) {
      // Parsing normalizes a local path, which may contain "." and "..".
      Location file = Location.parse(getBaseDirectory().resolve(name.replaceFirst("^/+", "")) + "");
      Optional<FileInfo> current = store.statFile(file.key());
      if (current.isEmpty() && !config.options().get(SourceOptions.IGNORE_MISSING_FILES)) {
        throw new CloudFilesException(
            ErrorCode.CF_FILE_MISSING,
            "FILES names %s, which is not a file. Correct the name, or set %s to true."
                .formatted(file, SourceOptions.IGNORE_MISSING_FILES));
      }
      current.filter(version -> version.size() > 0).ifPresent(files::add);
    }
    return files;
  }

  /** Leaves files that are still being written to a later run, since none is read twice. */
  void removeUnsettledFiles(Map<String, FileInfo> filesByPath) throws IOException {
    if (!store.exposesPartialFiles()) {
      return;
    }
    long settleMillis = config.options().get(SourceOptions.SETTLE_TIME).toApproximateMillis();
    long now = Clock.SYSTEM.getMillis();
    Map<String, FileInfo> recentFiles = new LinkedHashMap<>(filesByPath);
    recentFiles.values().removeIf(file -> getLastChange(file) + settleMillis <= now);
    long lastChange =
        recentFiles.values().stream().mapToLong(CopySource::getLastChange).max().orElse(0);
    Clock.SYSTEM.sleep(Math.max(0, Math.min(now, lastChange) + settleMillis - now));
    for (Map.Entry<String, FileInfo> entry : List.copyOf(filesByPath.entrySet())) {
      FileInfo file = entry.getValue();
      if (store.isOpenForWriting(file.key())
          || (recentFiles.containsKey(entry.getKey()) && !store.isCurrentVersion(file))) {
        LOG.warn("{} is still being written, so a later COPY INTO will load it", entry.getKey());
        filesByPath.remove(entry.getKey());
      }
    }
  }

  private static long getLastChange(FileInfo file) {
    return Math.max(file.modificationTime(), file.changeTime());
  }
}
