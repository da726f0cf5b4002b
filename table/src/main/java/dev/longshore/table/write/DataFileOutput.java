package dev.longshore.table.write;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * One new data file. A local file is written without Hadoop, whose local file system starts a
 * process for each file and does not sync it.
 */
public final class DataFileOutput implements OutputFile {
  private static final int BUFFER_SIZE = 128 << 10;
  private static final ExecutorService SYNC_EXECUTOR = Futures.createThreadPool("sync", 8);

  private final Location location;
  private final String relativePath;
  private final Configuration hadoop;
  private final List<CompletableFuture<?>> syncs = new ArrayList<>();
  private @Nullable OutputStream openStream;
  private boolean isCreated;
  private long size;

  public DataFileOutput(Location dataDirectory, String relativePath, Configuration hadoop) {
    this.location = dataDirectory.resolve(relativePath);
    this.relativePath = relativePath;
    this.hadoop = hadoop;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) throws IOException {
    OutputStream stream;
    if (location.isLocal()) {
      Path file = getLocalPath();
      Files.createDirectories(file.resolveSibling(""));
      stream = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
    } else {
      stream = getFileSystem().create(FileSystems.toPath(location), false);
    }
    openStream = stream;
    isCreated = true;
    return new CountingStream(stream);
  }

  /** Never overwrites, since a file of that name may belong to the table. */
  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) throws IOException {
    return create(blockSizeHint);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  @Override
  public String getPath() {
    return location.toString();
  }

  /**
   * Waits until the closed file is durable, and describes it.
   *
   * @param footer as its writer holds it, with statistics that are not truncated
   * @param fields the table's columns, which are matched by field id, or else by physical name
   */
  public DataFile describeFile(
      ParquetMetadata footer, List<WriteField> fields, List<@Nullable Object> partitionValues)
      throws IOException {
    awaitSync();
    return createDataFile(footer, fields, partitionValues);
  }

  /** Closes and deletes the file, if this instance created it. */
  public void deleteFile() throws IOException {
    if (!isCreated) {
      return;
    }
    OutputStream stream = openStream;
    openStream = null;
    syncs.clear();
    try {
      if (stream != null) {
        stream.close();
      }
    } finally {
      if (location.isLocal()) {
        Files.deleteIfExists(getLocalPath());
      } else {
        getFileSystem().delete(FileSystems.toPath(location), false);
      }
      isCreated = false;
    }
  }

  DataFile createDataFile(
      ParquetMetadata footer, List<WriteField> fields, List<@Nullable Object> partitionValues)
      throws IOException {
    long modificationTime =
        location.isLocal()
            ? Files.getLastModifiedTime(getLocalPath()).toMillis()
            : getFileSystem().getFileStatus(FileSystems.toPath(location)).getModificationTime();
    long rowCount = 0;
    List<Long> splitOffsets = new ArrayList<>();
    for (BlockMetaData rowGroup : footer.getBlocks()) {
      rowCount += rowGroup.getRowCount();
      splitOffsets.add(rowGroup.getStartingPos());
    }
    return new DataFile(
        location,
        relativePath,
        size,
        modificationTime,
        rowCount,
        partitionValues,
        FooterStatistics.collectStatistics(footer, fields),
        splitOffsets);
  }

  /** Starts to sync what has been written, so that little remains when the file is closed. */
  void startSync() {
    if (location.isLocal()) {
      startSync(getLocalPath());
    }
  }

  void awaitSync() throws IOException {
    for (CompletableFuture<?> sync : syncs) {
      Futures.awaitResult(sync);
    }
    syncs.clear();
  }

  private void startSync(Path fileOrDirectory) {
    syncs.add(
        Futures.supplyAsync(
            SYNC_EXECUTOR,
            () -> {
              try (FileChannel channel =
                  FileChannel.open(fileOrDirectory, StandardOpenOption.READ)) {
                channel.force(true);
              }
              return fileOrDirectory;
            }));
  }

  private Path getLocalPath() {
    return Path.of("/" + location.key());
  }

  private FileSystem getFileSystem() throws IOException {
    return FileSystems.openFileSystem(location, hadoop);
  }

  private final class CountingStream extends DelegatingPositionOutputStream {
    CountingStream(OutputStream stream) {
      super(new BufferedOutputStream(stream, BUFFER_SIZE));
    }

    @Override
    public long getPos() {
      return size;
    }

    @Override
    public void write(int value) throws IOException {
      super.write(value);
      size++;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      super.write(bytes, offset, length);
      size += length;
    }

    @Override
    public void close() throws IOException {
      if (openStream == null) {
        return;
      }
      openStream = null;
      super.close();
      if (location.isLocal()) {
        // The file, each partition directory, and the data directory.
        Path path = getLocalPath();
        for (int level = 0;
            level <= Path.of(relativePath).getNameCount() && path != null;
            level++) {
          startSync(path);
          path = path.getParent();
        }
      }
    }
  }
}
