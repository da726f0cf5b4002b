package dev.longshore.table.write;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends each row to the writer of its partition, within the memory budget.
 *
 * <p>Only the first few partitions get a writer. Rows of the others are spilled to local files by
 * the hash of their key, and each of those files is later routed in the same way. So a partition
 * gets few, large data files however many partitions there are and however their rows are ordered.
 */
final class PartitionRouter implements BatchSink, Closeable {
  private static final int SPILL_FILE_BITS = 6;
  private static final int MAX_LOCAL_WRITER_COUNT = 64;

  /** An object store's stream has upload buffers of up to tens of megabytes. */
  private static final int MAX_REMOTE_WRITER_COUNT = 4;

  /** The memory that a leaf column needs for pages and row groups of an efficient size. */
  private static final long MIN_LEAF_MEMORY = 96 << 10;

  private static final long MAX_CHECK_INTERVAL = 2 << 20;

  private final WriteContext context;
  private final DataFileSet files;
  private final PartitionKeyReader keyReader;
  private final int depth;
  private final long maxWriterCount;
  private final long checkInterval;
  private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();
  private final @Nullable SpillFile[] spillFiles = new SpillFile[1 << SPILL_FILE_BITS];
  private long uncheckedSize;

  /** {@code depth} is how often the rows have been spilled. */
  PartitionRouter(
      WriteContext context, DataFileSet files, PartitionKeyReader keyReader, int depth) {
    this.context = context;
    this.files = files;
    this.keyReader = keyReader;
    this.depth = depth;
    boolean isLocal = context.spec.dataDirectory().isLocal();
    this.maxWriterCount =
        Math.min(
            isLocal ? MAX_LOCAL_WRITER_COUNT : MAX_REMOTE_WRITER_COUNT,
            Math.max(1, context.memoryBudget / (MIN_LEAF_MEMORY * context.leaves.size())));
    this.checkInterval =
        Math.min(
            MAX_CHECK_INTERVAL, Math.min(context.memoryBudget, context.spec.targetFileSize()) / 16);
  }

  @Override
  public void writeBatch(VectorBatch batch) throws IOException {
    Partition only =
        keyReader.hasConstantKey(batch) ? findPartition(keyReader.readKey(batch, 0)) : null;
    if (only != null) {
      uncheckedSize += only.writer.writeRows(batch, null, batch.rowCount);
    } else {
      routeRows(batch);
    }
    if (uncheckedSize >= checkInterval) {
      uncheckedSize = 0;
      enforceLimits();
    }
  }

  /** Completes the data files of all partitions, including the spilled ones. */
  void finishFiles() throws IOException {
    for (Partition partition : partitions.values()) {
      partition.writer.finishFile();
    }
    partitions.clear();
    for (SpillFile spillFile : spillFiles) {
      if (spillFile != null) {
        try (spillFile;
            PartitionRouter router = new PartitionRouter(context, files, keyReader, depth + 1)) {
          spillFile.replayRows(router);
          router.finishFiles();
        }
      }
    }
  }

  /** Discards all rows that are not in a data file. */
  @Override
  public void close() throws IOException {
    partitions.clear();
    for (SpillFile spillFile : spillFiles) {
      if (spillFile != null) {
        spillFile.close();
      }
    }
    Arrays.fill(spillFiles, null);
  }

  private void routeRows(VectorBatch batch) throws IOException {
    for (int index = 0; index < batch.rowCount; index++) {
      List<@Nullable Object> key = keyReader.readKey(batch, index);
      Partition partition = findPartition(key);
      if (partition != null) {
        partition.selectRow(index);
      } else {
        getSpillFile(key).appendRow(batch, index);
      }
    }
    for (Partition partition : partitions.values()) {
      if (partition.selectedCount > 0) {
        uncheckedSize +=
            partition.writer.writeRows(batch, partition.selection, partition.selectedCount);
        partition.selectedCount = 0;
      }
    }
  }

  /** Returns null if the rows of {@code key} are spilled. */
  private @Nullable Partition findPartition(List<@Nullable Object> key) {
    Partition partition = partitions.get(key);
    if (partition == null && partitions.size() < maxWriterCount) {
      List<@Nullable Object> values = PartitionKeyReader.toPartitionValues(key);
      partition =
          new Partition(
              new RollingFileWriter(context, files, keyReader.formatDirectory(values), values));
      partitions.put(key, partition);
    }
    return partition;
  }

  private SpillFile getSpillFile(List<@Nullable Object> key) throws IOException {
    // Each depth takes other bits of the hash.
    int hash = Integer.rotateLeft(key.hashCode() * 0x9e3779b9, depth * SPILL_FILE_BITS);
    int index = hash >>> (Integer.SIZE - SPILL_FILE_BITS);
    SpillFile spillFile = spillFiles[index];
    if (spillFile == null) {
      spillFile = new SpillFile(context.spec.fields());
      spillFiles[index] = spillFile;
    }
    return spillFile;
  }

  private void enforceLimits() throws IOException {
    long totalSize = 0;
    for (Partition partition : partitions.values()) {
      partition.writer.rollIfFull();
      partition.memorySize = partition.writer.getMemorySize();
      totalSize += partition.memorySize;
    }
    // With less, each of thousands of columns would have more metadata than values in a row group.
    long budget =
        Math.max(
            context.memoryBudget, 4L * RollingFileWriter.CHUNK_OVERHEAD * context.leaves.size());
    while (totalSize > budget) {
      Partition largest =
          Collections.max(partitions.values(), Comparator.comparingLong(each -> each.memorySize));
      largest.writer.reduceMemory();
      totalSize -= largest.memorySize;
      largest.memorySize = largest.writer.getMemorySize();
      totalSize += largest.memorySize;
    }
  }

  private static final class Partition {
    final RollingFileWriter writer;
    long memorySize;

    /** The indexes of this partition's rows in the current batch. */
    int[] selection = new int[16];

    int selectedCount;

    Partition(RollingFileWriter writer) {
      this.writer = writer;
    }

    void selectRow(int index) {
      if (selectedCount == selection.length) {
        selection = Arrays.copyOf(selection, selectedCount * 2);
      }
      selection[selectedCount++] = index;
    }
  }
}
