package dev.longshore.table.commit.iceberg;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.table.commit.MetadataFiles;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Gives Iceberg our stores, with the credentials that data files are written with. */
final class IcebergFileIo implements FileIO {
  private static final long serialVersionUID = 1L;

  /** Tables stay on the driver, so this object is never serialized. */
  private final transient MetadataFiles files;

  IcebergFileIo(MetadataFiles files) {
    this.files = files;
  }

  @Override
  public InputFile newInputFile(String path) {
    return new StoredFile(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new StoredFile(path);
  }

  @Override
  public void deleteFile(String path) {
    try {
      files.deleteFile(files.parsePath(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private final class StoredFile implements InputFile, OutputFile {
    private final String path;
    private final Location file;

    StoredFile(String path) {
      this.path = path;
      file = files.parsePath(path);
    }

    @Override
    public String location() {
      return path;
    }

    @Override
    public boolean exists() {
      return Futures.callUnchecked(() -> files.statFile(file)).isPresent();
    }

    @Override
    public long getLength() {
      return callOnExistingFile(() -> files.requireFile(file)).size();
    }

    @Override
    public SeekableInputStream newStream() {
      return new Input(callOnExistingFile(() -> files.openFile(file)));
    }

    /** Iceberg retries every other failure for minutes. */
    private <T> T callOnExistingFile(Futures.IoSupplier<T> operation) {
      try {
        return operation.get();
      } catch (FileNotFoundException e) {
        throw new NotFoundException(e, "%s does not exist", path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public PositionOutputStream create() {
      return new Output(file);
    }

    /** Iceberg gives each manifest and metadata file a unique name, so none is overwritten. */
    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return this;
    }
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

  /** Creates the file when it is closed. */
  private final class Output extends PositionOutputStream {
    private final Location file;
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private boolean isStored;

    Output(Location file) {
      this.file = file;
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

    @Override
    public void close() throws IOException {
      if (!isStored && !files.createFile(file, content.toByteArray())) {
        throw new IOException(file + " already exists");
      }
      isStored = true;
    }
  }
}
