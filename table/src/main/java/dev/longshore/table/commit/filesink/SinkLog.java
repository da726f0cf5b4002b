package dev.longshore.table.commit.filesink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.MetadataFiles;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The log of Spark's file sink, with Spark's default settings. It has a file for each batch id,
 * with one JSON entry on each line. Every tenth file is a compaction, which repeats all earlier
 * entries.
 */
final class SinkLog {
  private static final Pattern BATCH_FILE = Pattern.compile("(\\d{1,18})(\\.compact)?");
  private static final byte[] HEADER = "v1".getBytes(UTF_8);
  private static final int DEFAULT_INTERVAL = 10;
  private static final int RETAINED_BATCH_COUNT = 100;

  /** Gives a reader that has listed the log the time to read its files. */
  private static final Duration CLEANUP_DELAY = Duration.ofMinutes(10);

  private final Location directory;
  private final MetadataFiles files;
  private long lastBatchId = -1;
  private long interval = DEFAULT_INTERVAL;

  SinkLog(Location directory, MetadataFiles files) {
    this.directory = directory;
    this.files = files;
  }

  /** Returns -1 if the log is empty. */
  long readLastBatchId() throws IOException {
    if (lastBatchId >= 0
        && files.statFile(getFile(lastBatchId + 1)).isEmpty()
        && files.statFile(getFile(lastBatchId)).isPresent()) {
      return lastBatchId;
    }
    NavigableSet<Long> compactions = new TreeSet<>();
    long highest = -1;
    for (FileInfo file : files.listFiles(directory, "")) {
      long batchId = parseBatchId(file);
      highest = Math.max(highest, batchId);
      if (batchId >= 0 && file.key().endsWith(".compact")) {
        compactions.add(batchId);
      }
    }
    interval = deriveInterval(compactions);
    lastBatchId = highest;
    return highest;
  }

  /** Returns -1 for a file that is not part of the log. */
  private static long parseBatchId(FileInfo file) {
    Matcher name = BATCH_FILE.matcher(Keys.getName(file.key()));
    return name.matches() ? Long.parseLong(name.group(1)) : -1;
  }

  /** Returns the interval that Spark's readers infer. */
  private static long deriveInterval(NavigableSet<Long> compactions) {
    if (compactions.isEmpty()) {
      return DEFAULT_INTERVAL;
    }
    Long previous = compactions.lower(compactions.last());
    if (previous != null) {
      return compactions.last() - previous;
    }
    long batchCount = compactions.last() + 1;
    return batchCount / 2 <= DEFAULT_INTERVAL
        ? batchCount
        : LongStream.rangeClosed(DEFAULT_INTERVAL, batchCount / 2)
            .filter(divisor -> batchCount % divisor == 0)
            .findFirst()
            .orElse(batchCount);
  }

  /** Returns the entries of all batches up to {@code batchId}, oldest first. */
  List<String> readEntries(long batchId) throws IOException {
    return new String(readEntryBytes(batchId), UTF_8)
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }

  private byte[] readEntryBytes(long batchId) throws IOException {
    ByteArrayOutputStream entries = new ByteArrayOutputStream();
    for (long id = Math.max(findCompaction(batchId), 0); id <= batchId; id++) {
      Location file = getFile(id);
      byte[] content =
          files.readFile(file).orElseThrow(() -> new FileNotFoundException(file + " is missing"));
      if (!Arrays.equals(Arrays.copyOf(content, HEADER.length), HEADER)) {
        throw new IOException("Cannot read %s: its first line is not v1.".formatted(file));
      }
      int end = content.length - (content[content.length - 1] == '\n' ? 1 : 0);
      entries.write(content, HEADER.length, end - HEADER.length);
    }
    return entries.toByteArray();
  }

  /**
   * Adds a batch after the one that {@link #readLastBatchId} returned.
   *
   * @return false if another writer has added a batch since
   */
  boolean tryAppend(long batchId, List<String> entries) throws IOException {
    // Spark's readers require consecutive ids.
    while (lastBatchId < batchId) {
      long nextId = lastBatchId + 1;
      if (!tryCreateFile(nextId, nextId == batchId ? entries : List.of())) {
        return false;
      }
      lastBatchId = nextId;
    }
    return true;
  }

  private boolean tryCreateFile(long batchId, List<String> entries) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    content.writeBytes(HEADER);
    if (isCompaction(batchId)) {
      deleteExpiredFiles(batchId);
      content.writeBytes(readEntryBytes(batchId - 1));
    }
    entries.forEach(entry -> content.writeBytes(("\n" + entry).getBytes(UTF_8)));
    return files.createFile(getFile(batchId), content.toByteArray());
  }

  private void deleteExpiredFiles(long newBatchId) throws IOException {
    // Two compactions remain, from which readers infer the interval.
    long firstRetainedId =
        findCompaction(newBatchId - Math.max(RETAINED_BATCH_COUNT, 2 * interval));
    long expiryTime = System.currentTimeMillis() - CLEANUP_DELAY.toMillis();
    for (FileInfo file :
        firstRetainedId > 0 ? files.listFiles(directory, "") : List.<FileInfo>of()) {
      long batchId = parseBatchId(file);
      if (batchId >= 0 && batchId < firstRetainedId && file.modificationTime() < expiryTime) {
        files.deleteFile(directory.withKey(file.key()));
      }
    }
  }

  /** Returns the last compaction up to {@code batchId}; negative if there is none. */
  private long findCompaction(long batchId) {
    return batchId - Math.floorMod(batchId + 1, interval);
  }

  private boolean isCompaction(long batchId) {
    return findCompaction(batchId) == batchId;
  }

  private Location getFile(long batchId) {
    return directory.resolve(batchId + (isCompaction(batchId) ? ".compact" : ""));
  }
}
