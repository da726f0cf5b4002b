package dev.longshore.table.audit;

import dev.longshore.core.Futures;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.io.api.Binary;

/** Counts a table's live rows by source file, in this process. It reads only the path column. */
public final class RowCounter {
  private static final int MIN_THREAD_COUNT = 4;

  /**
   * The live rows of one table version.
   *
   * @param byPath the positive counts, by {@linkplain SourcePaths canonical path}
   * @param unattributedRowCount the rows whose path is null
   */
  public record RowCounts(Map<String, Long> byPath, long unattributedRowCount) {}

  private RowCounter() {}

  public static RowCounts countRows(TableSnapshot snapshot, PathColumn column, Configuration hadoop)
      throws IOException {
    Map<String, Long> byPath = new ConcurrentHashMap<>();
    AtomicLong unattributedRowCount = new AtomicLong();
    ExecutorService pool =
        Futures.createThreadPool(
            "row-counter", Math.max(MIN_THREAD_COUNT, Runtime.getRuntime().availableProcessors()));
    try {
      Futures.forEach(
          pool,
          snapshot.listFiles(),
          file ->
              unattributedRowCount.addAndGet(addCounts(snapshot, file, column, hadoop, byPath)));
    } finally {
      pool.shutdownNow();
    }
    return new RowCounts(byPath, unattributedRowCount.get());
  }

  /** Adds the counts of {@code file} to {@code byPath}, and returns its rows without a path. */
  private static long addCounts(
      TableSnapshot snapshot,
      TableFile file,
      PathColumn column,
      Configuration hadoop,
      Map<String, Long> byPath)
      throws IOException {
    LiveFile liveFile = LiveFile.of(snapshot, file);
    Map<Binary, long[]> counts = new HashMap<>();
    long[] nullCount = new long[1];
    try (DataFileReader reader = new DataFileReader(file.location(), hadoop)) {
      PathScanner.scanFile(
          file,
          reader,
          column,
          (path, start, end) -> {
            long[] count =
                path == null ? nullCount : counts.computeIfAbsent(path, unused -> new long[1]);
            count[0] += liveFile.countLiveRows(start, end);
          });
    } catch (IOException | RuntimeException e) {
      throw liveFile.createReadError(e);
    }
    counts.forEach((path, count) -> {
      if (count[0] > 0) {
        byPath.merge(SourcePaths.canonicalizeValue(path.toStringUsingUTF8()), count[0], Long::sum);
      }
    });
    return nullCount[0];
  }
}
