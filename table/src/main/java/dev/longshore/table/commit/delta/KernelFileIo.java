package dev.longshore.table.commit.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.table.commit.MetadataFiles;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives Kernel our stores. Unlike Delta's own log stores, these create a file only if it is absent,
 * atomically, on a local disk and on S3 too.
 */
final class KernelFileIo implements FileIO {
  private final MetadataFiles files;
  private final Map<String, ByteArrayOutputStream> unpublishedFiles = new ConcurrentHashMap<>();

  KernelFileIo(MetadataFiles files) {
    this.files = files;
  }

  Engine createEngine() {
    return new DefaultEngine(this) {
      @Override
      public ParquetHandler getParquetHandler() {
        return new CheckpointHandler();
      }

      @Override
      public List<MetricsReporter> getMetricsReporters() {
        return List.of();
      }
    };
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    Location first = Location.parse(path);
    Iterator<FileInfo> listing =
        files.listFiles(first.getParent(), Keys.getName(first.key())).iterator();
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return listing.hasNext();
      }

      @Override
      public FileStatus next() {
        return toFileStatus(first, listing.next());
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    ByteArrayOutputStream unpublished = unpublishedFiles.get(path);
    if (unpublished != null) {
      return FileStatus.of(path, unpublished.size(), 0);
    }
    Location file = Location.parse(path);
    return toFileStatus(file, files.requireFile(file));
  }

  private static FileStatus toFileStatus(Location store, FileInfo file) {
    return FileStatus.of(
        store.withKey(file.key()).toString(), file.size(), file.modificationTime());
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** A store creates directories with their first file. */
  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public InputFile newInputFile(String path, long fileSize) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return fileSize > 0 ? fileSize : getFileStatus(path).getSize();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new Input(files.openFile(Location.parse(path)));
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public PositionOutputStream create(boolean isAtomic) {
        return new Output(requireNonNull(unpublishedFiles.get(path), path));
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrites)
          throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (lines) {
          lines.forEachRemaining(line -> content.writeBytes((line + "\n").getBytes(UTF_8)));
        }
        writeFile(Location.parse(path), content.toByteArray(), overwrites);
      }
    };
  }

  private void writeFile(Location file, byte[] content, boolean overwrites) throws IOException {
    if (overwrites) {
      files.replaceFile(file, content);
    } else if (!files.createFile(file, content)) {
      throw new FileAlreadyExistsException(file.toString());
    }
  }

  @Override
  public boolean delete(String path) throws IOException {
    files.deleteFile(Location.parse(path));
    // Kernel's log cleanup would leave the checksum file of each expired commit.
    if (path.endsWith(".json")) {
      files.deleteFile(Location.parse(path.replaceFirst("\\.json$", ".crc")));
    }
    return true;
  }

  @Override
  public Optional<String> getConf(String key) {
    return key.equals("parquet.compression") ? Optional.of("snappy") : Optional.empty();
  }

  @Override
  public void copyFileAtomically(String source, String destination, boolean overwrites) {
    throw new UnsupportedOperationException("Only catalog-managed tables copy commits");
  }

  private static final class Input extends SeekableInputStream {
    private final SeekableFileStream content;

    Input(SeekableFileStream content) {
      this.content = content;
    }

    @Override
    public long getPos() {
      return content.getPosition();
    }

    @Override
    public void seek(long position) throws IOException {
      content.seek(position);
    }

    @Override
    public void readFully(byte[] buffer, int offset, int length) throws IOException {
      new DataInputStream(content).readFully(buffer, offset, length);
    }

    @Override
    public int read() throws IOException {
      return content.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return content.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      content.close();
    }
  }

  /**
   * Publishes a checkpoint only after Kernel has written all of it. Kernel closes its writer after
   * a failure too, which gives a valid file that lacks some of the table's files.
   */
  private final class CheckpointHandler extends DefaultParquetHandler {
    CheckpointHandler() {
      super(KernelFileIo.this);
    }

    @Override
    public void writeParquetFileAtomically(
        String path, CloseableIterator<FilteredColumnarBatch> actions) throws IOException {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      unpublishedFiles.put(path, content);
      try {
        super.writeParquetFileAtomically(path, actions);
      } finally {
        unpublishedFiles.remove(path);
      }
      writeFile(Location.parse(path), content.toByteArray(), false);
    }
  }

  private static final class Output extends PositionOutputStream {
    private final ByteArrayOutputStream content;

    Output(ByteArrayOutputStream content) {
      this.content = content;
    }

    @Override
    public long getPos() {
      return content.size();
    }

    @Override
    public void write(int value) {
      content.write(value);
    }

    @Override
    public void write(byte[] buffer, int offset, int length) {
      content.write(buffer, offset, length);
    }
  }
}
