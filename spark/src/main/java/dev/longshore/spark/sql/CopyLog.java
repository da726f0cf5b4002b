package dev.longshore.spark.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The files that {@code COPY INTO} has loaded into one table, as gzipped JSON lines.
 *
 * <p>Loads are numbered from 1. An attempt stores its files as {@code pending/<load>-<attempt>},
 * and then appends to the table with the load's number as the transaction version, which Delta
 * accepts from only one attempt. That attempt's file then becomes {@code loads/<load>}. Every 16th
 * load's file also holds the 15 before it, every 256th the 255 before it, and so on, so a run reads
 * few files.
 */
record CopyLog(FileStore store, Location directory) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Durable on return. Each key of {@code filesByPath} identifies a file across stores. */
  String createAttempt(long load, Map<String, FileInfo> filesByPath) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    try (OutputStream lines = new GZIPOutputStream(content)) {
      for (Map.Entry<String, FileInfo> file : filesByPath.entrySet()) {
        JsonNode line =
            JSON.createObjectNode()
                .put("path", file.getKey())
                .put("size", file.getValue().size())
                .put("modificationTime", file.getValue().modificationTime());
        lines.write((line + "\n").getBytes(UTF_8));
      }
    }
    String attempt = load + "-" + UUID.randomUUID();
    store.createFile(getAttemptKey(attempt), content.toByteArray());
    return attempt;
  }

  boolean isRecorded(long load) throws IOException {
    return store.statFile(getLoadKey(load)).isPresent();
  }

  /**
   * Records a load that the table has committed. Idempotent, and safe beside other callers.
   *
   * @param committedAttempt asked only if the load had several attempts
   */
  void recordLoad(long load, Supplier<Optional<String>> committedAttempt) throws IOException {
    if (load == 0 || isRecorded(load)) {
      return;
    }
    List<String> attempts =
        store.listChildren(directory.resolve("pending/").key()).files().stream()
            .map(file -> Keys.getName(file.key()))
            .filter(name -> name.startsWith(load + "-"))
            .toList();
    Optional<String> attempt =
        attempts.size() == 1 ? Optional.of(attempts.get(0)) : committedAttempt.get();
    Optional<byte[]> files =
        attempt.isPresent() ? store.readFile(getAttemptKey(attempt.get())) : Optional.empty();
    if (files.isPresent()) {
      // Concatenated gzip streams are one valid stream.
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      content.write(files.get());
      for (long earlier = load - 1; earlier > load - getSpan(load); earlier -= getSpan(earlier)) {
        content.write(readLoad(earlier));
      }
      store.createFile(getLoadKey(load), content.toByteArray());
    } else if (!isRecorded(load)) {
      throw createDamageError("the files of load " + load + " are unknown");
    }
    for (String name : attempts) {
      store.deleteFile(getAttemptKey(name));
    }
  }

  /** Visits the files of the loads up to {@code lastLoad}, newest first, with the path as key. */
  void visitFiles(long lastLoad, Consumer<FileInfo> visitor) throws IOException {
    for (long load = lastLoad; load > 0; load -= getSpan(load)) {
      InputStream content = new ByteArrayInputStream(readLoad(load));
      try (MappingIterator<JsonNode> lines =
          JSON.readerFor(JsonNode.class).readValues(new GZIPInputStream(content))) {
        while (lines.hasNextValue()) {
          JsonNode file = lines.nextValue();
          visitor.accept(
              new FileInfo(
                  file.path("path").asText(),
                  file.path("size").asLong(),
                  file.path("modificationTime").asLong(),
                  ""));
        }
      } catch (IOException e) {
        throw createDamageError("the file of load %d is corrupt (%s)".formatted(load, e));
      }
    }
  }

  CloudFilesException createDamageError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_COPY_INTO_STATE_DAMAGED,
        ("Cannot determine which files are loaded: in %s, %s. Restore this directory and _delta_log"
                + " from the same backup, or replace the table and load it again.")
            .formatted(directory, problem));
  }

  /** Returns how many loads the file of {@code load} holds: the highest power of 16 dividing it. */
  private static long getSpan(long load) {
    return 1L << (Long.numberOfTrailingZeros(load) / 4 * 4);
  }

  private byte[] readLoad(long load) throws IOException {
    return store
        .readFile(getLoadKey(load))
        .orElseThrow(() -> createDamageError("the file of load " + load + " is missing"));
  }

  private String getLoadKey(long load) {
    return directory.resolve("loads/" + load + ".json.gz").key();
  }

  private String getAttemptKey(String attempt) {
    return directory.resolve("pending/" + attempt).key();
  }
}
