package dev.longshore.table.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.hadoop.FileSystems;
import dev.longshore.table.load.TaskOutput.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;

/** Selects the files that give no rows, and copies each to a directory with its reason. */
final class Quarantine {
  private static final String REASON_SUFFIX = ".reason.json";

  /** These say nothing about a file's content, and another run may not have them. */
  private static final Set<String> ENVIRONMENT_ERRORS =
      Stream.of(
              ErrorCode.CF_BAD_RECORDS_PATH_NOT_WRITABLE,
              ErrorCode.CF_CANNOT_STORE_COLUMN,
              ErrorCode.CF_CANNOT_STORE_VALUE,
              ErrorCode.CF_FAILED_TO_READ_FILE,
              ErrorCode.CF_FILE_CHANGED_WHILE_READ,
              ErrorCode.CF_FILE_MISSING,
              ErrorCode.CF_FILE_UNREADABLE,
              ErrorCode.CF_NOT_NULL_VIOLATION)
          .map(ErrorCode::name)
          .collect(Collectors.toUnmodifiableSet());

  private final LoadSource source;
  private final Location directory;
  private final OptionalDouble maxBadShare;

  private Quarantine(LoadSource source, Location directory, OptionalDouble maxBadShare) {
    this.source = source;
    this.directory = directory.toDirectory();
    this.maxBadShare = maxBadShare;
  }

  /** Returns empty if the settings name no directory. */
  static Optional<Quarantine> create(LoadSource source, LoadSettings settings) {
    Options options = source.getOptions();
    if (settings.quarantineDirectory().isEmpty()) {
      if (settings.maxBadShare().isPresent()) {
        throw LoadSettings.createConflictError("--max-bad-records requires --quarantine.");
      }
      return Optional.empty();
    } else if (options.isSet(FormatOptions.BAD_RECORDS_PATH)
        || options.get(SourceOptions.IGNORE_CORRUPT_FILES)) {
      throw LoadSettings.createConflictError(
          "--quarantine loads no row of a bad file, whereas %s and %s load the readable ones. Choose one, and remove the other with --unset."
              .formatted(FormatOptions.BAD_RECORDS_PATH, SourceOptions.IGNORE_CORRUPT_FILES));
    }
    return Optional.of(
        new Quarantine(source, settings.quarantineDirectory().get(), settings.maxBadShare()));
  }

  static boolean isContentError(CloudFilesException error) {
    return !(error instanceof UnknownFieldException)
        && !ENVIRONMENT_ERRORS.contains(error.errorClass());
  }

  /** A corrupt file's own message omits the options that do not apply with a quarantine. */
  static String getReason(CloudFilesException error) {
    return String.valueOf(
        error.getCause() instanceof CorruptFileException cause
            ? cause.getMessage()
            : error.getMessage());
  }

  void validateSchema(ResolvedSchema schema) {
    if (maxBadShare.isPresent() && schema.rescueColumn() == null) {
      throw LoadSettings.createConflictError(
          "--max-bad-records counts rescued rows, but the schema has no rescued data column. Add -o %s=_rescued_data."
              .formatted(SchemaOptions.RESCUED_DATA_COLUMN));
    }
  }

  /** Returns the files whose share of rescued rows is above the limit. */
  List<BadFile> findFilesAboveLimit(List<SplitReport> splits) {
    if (maxBadShare.isEmpty()) {
      return List.of();
    }
    Map<Long, ReadStatistics> files = new TreeMap<>();
    splits.forEach(
        split -> files.merge(split.sequenceNumber(), split.statistics(), ReadStatistics::addSplit));
    List<BadFile> badFiles = new ArrayList<>();
    files.forEach((sequenceNumber, counts) -> {
      if ((double) counts.rescuedRowCount() / Math.max(1, counts.rowCount())
          > maxBadShare.getAsDouble()) {
        String reason =
            "%d of its %d records do not fit the schema, and --max-bad-records is %s"
                .formatted(counts.rescuedRowCount(), counts.rowCount(), maxBadShare.getAsDouble());
        badFiles.add(new BadFile(sequenceNumber, ErrorCode.CF_TOO_MANY_BAD_RECORDS.name(), reason));
      }
    });
    return List.copyOf(badFiles);
  }

  /** Copies {@code file} and writes its reason. A repeated call overwrites only its own copy. */
  QuarantinedFile copyFile(FileInfo file, BadFile problem) throws IOException {
    FileStore sourceStore = source.getFileIo().getSplitOpener().store();
    FileStore store = source.getStoreFactory().openStore(directory);
    String path = sourceStore.getLocation(file.key()).toString();
    String base = source.getLister().getBaseDirectory().toDirectory().key();
    String relativePath =
        file.key().startsWith(base)
            ? file.key().substring(base.length())
            : Keys.getName(file.key());
    // A key of an object store may have segments that a file system would resolve.
    relativePath = relativePath.replaceAll("(?<=^|/)\\.\\.(?=/|$)", "%2E%2E");
    ObjectMapper mapper = new ObjectMapper();
    byte[] reason =
        mapper
            .writerWithDefaultPrettyPrinter()
            .writeValueAsBytes(
                mapper
                    .createObjectNode()
                    .put("path", path)
                    .put("size", file.size())
                    .put(
                        "modificationTime",
                        Instant.ofEpochMilli(file.modificationTime()).toString())
                    .put("errorClass", problem.errorClass())
                    .put("reason", problem.reason()));
    Location copy = directory.resolve(relativePath);
    for (int version = 2; !reserveName(store, copy, reason); version++) {
      copy = directory.resolve(relativePath + "." + version);
    }
    try (InputStream content = sourceStore.openFile(file, 0)) {
      writeCopy(content, copy);
    }
    return new QuarantinedFile(path, copy.toString(), problem.errorClass(), problem.reason());
  }

  private static boolean reserveName(FileStore store, Location copy, byte[] reason)
      throws IOException {
    String key = copy.key() + REASON_SUFFIX;
    Optional<byte[]> existing = store.readFile(key);
    return existing.isPresent()
        ? Arrays.equals(existing.get(), reason)
        : store.statFile(copy.key()).isEmpty() && store.createFile(key, reason);
  }

  private void writeCopy(InputStream content, Location copy) throws IOException {
    if (copy.isLocal()) {
      Files.copy(content, Path.of("/" + copy.key()), StandardCopyOption.REPLACE_EXISTING);
      return;
    }
    try (OutputStream out =
        FileSystems.openFileSystem(copy, source.getFileIo().getHadoopConfiguration())
            .create(FileSystems.toPath(copy))) {
      content.transferTo(out);
    }
  }
}
