package dev.longshore.format.scan;

import dev.longshore.core.Futures;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.format.CorruptFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Groups files, in order, into tasks of equal cost, and splits large files where possible. */
public record SplitPlanner(
    SplitOpener opener, SplitPolicy splitPolicy, int parallelism, long maxTaskBytes) {
  /** The cost of opening a file, in bytes read. It also bounds the file count of a task. */
  private static final long OPEN_COST = 16L << 10;

  /** Below this cost, scheduling another task takes longer than it saves. */
  private static final long MIN_TASK_BYTES = 1L << 20;

  private static final int COMPRESSION_RATIO = 5;

  /** Decides whether a file can be read as several splits. */
  public interface SplitPolicy {
    boolean canSplit(FileStore store, FileInfo file) throws IOException;
  }

  private interface FileMapper {
    List<FileSplit> mapFile(FileSplit file) throws IOException;
  }

  /** Groups files into at most {@code taskCount} tasks when the cost does not depend on size. */
  public static List<ScanTask> groupWholeFiles(List<FileSplit> files, int taskCount) {
    List<ScanTask> scanTasks = new ArrayList<>();
    for (List<FileSplit> group :
        Futures.partitionList(files, (int) divideRoundingUp(files.size(), taskCount))) {
      scanTasks.add(new ScanTask(scanTasks.size(), group));
    }
    return scanTasks;
  }

  /**
   * Replaces each large file by its current, settled version. Such a file is streamed and yields
   * rows before its end is read, so a task cannot switch to a newer version.
   */
  public List<FileSplit> refreshVersions(List<FileSplit> files) throws IOException {
    return mapLargeFiles(files, file -> List.of(refreshVersion(file)));
  }

  /** Plans tasks for whole files that have distinct sequence numbers. */
  public List<ScanTask> planTasks(List<FileSplit> files) throws IOException {
    long totalCost = files.stream().mapToLong(this::estimateCost).sum();
    long targetTaskBytes = divideRoundingUp(totalCost, getTaskCount(totalCost));
    List<ScanTask> scanTasks = new ArrayList<>();
    long assignedBytes = 0;
    long currentSlot = -1;
    for (FileSplit split : mapLargeFiles(files, file -> splitFile(file, targetTaskBytes))) {
      long cost = estimateCost(split);
      long slot = (assignedBytes + cost / 2) / targetTaskBytes;
      if (slot != currentSlot) {
        scanTasks.add(new ScanTask(scanTasks.size(), new ArrayList<>()));
        currentSlot = slot;
      }
      scanTasks.get(scanTasks.size() - 1).splits().add(split);
      assignedBytes += cost;
    }
    return scanTasks;
  }

  /** A multiple of {@code parallelism}, so that no core is idle during the last tasks. */
  private long getTaskCount(long totalCost) {
    long tasksPerCore = divideRoundingUp(divideRoundingUp(totalCost, maxTaskBytes), parallelism);
    long maxUsefulTasks = totalCost / Math.min(MIN_TASK_BYTES, maxTaskBytes);
    return Math.max(1, Math.min(tasksPerCore * parallelism, maxUsefulTasks));
  }

  /** Applies {@code mapper} concurrently to the files that are too large to be fetched whole. */
  private List<FileSplit> mapLargeFiles(List<FileSplit> files, FileMapper mapper)
      throws IOException {
    Map<Long, List<FileSplit>> results = new ConcurrentHashMap<>();
    long limit = Math.min(SplitOpener.MAX_FETCH_BYTES, maxTaskBytes);
    Futures.forEach(
        FilePrefetcher.EXECUTOR,
        files.stream().filter(file -> file.getLength() > limit).toList(),
        file -> results.put(file.sequenceNumber(), mapper.mapFile(file)));
    return results.isEmpty()
        ? files
        : files.stream()
            .flatMap(file -> results.getOrDefault(file.sequenceNumber(), List.of(file)).stream())
            .toList();
  }

  private FileSplit refreshVersion(FileSplit planned) throws IOException {
    Optional<FileInfo> current = opener.store().statFile(planned.file().key());
    if (current.isEmpty() || current.get().isSameVersion(planned.file())) {
      return planned;
    }
    return planned.withVersion(opener.waitUntilSettled(current.get()));
  }

  private List<FileSplit> splitFile(FileSplit whole, long targetTaskBytes) throws IOException {
    long count = Math.round((double) whole.getLength() / targetTaskBytes);
    if (count < 2 || !canSplit(whole.file())) {
      return List.of(whole);
    }
    long step = divideRoundingUp(whole.getLength(), count);
    List<FileSplit> splits = new ArrayList<>();
    for (long start = 0; start < whole.end(); start += step) {
      splits.add(whole.withRange(start, Math.min(start + step, whole.end())));
    }
    return List.copyOf(splits);
  }

  private boolean canSplit(FileInfo file) throws IOException {
    try {
      return !opener.isCompressed(file) && splitPolicy.canSplit(opener.store(), file);
    } catch (FileNotFoundException
        | FileChangedException
        | UnreadableFileException
        | CorruptFileException reportedByTask) {
      return false;
    }
  }

  private long estimateCost(FileSplit split) {
    return OPEN_COST
        + split.getLength() * (opener.isCompressed(split.file()) ? COMPRESSION_RATIO : 1);
  }

  private static long divideRoundingUp(long amount, long divisor) {
    return Math.max(1, (amount - 1) / divisor + 1);
  }
}
