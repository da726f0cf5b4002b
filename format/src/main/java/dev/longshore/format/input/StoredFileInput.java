package dev.longshore.format.input;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.FileInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A file that is read directly from its store, with one request at a time. */
public final class StoredFileInput implements FileInput, Closeable {
  private final FileStore store;
  private final FileInfo file;
  private InputStream stream = InputStream.nullInputStream();

  public StoredFileInput(FileStore store, FileInfo file) {
    this.store = store;
    this.file = file;
  }

  @Override
  public Location location() {
    return store.getLocation(file.key());
  }

  @Override
  public FileInfo file() {
    return file;
  }

  @Override
  public long start() {
    return 0;
  }

  @Override
  public long end() {
    return file.size();
  }

  @Override
  public InputStream openAt(long offset) throws IOException {
    stream.close();
    stream = store.openFile(file, offset);
    return stream;
  }

  @Override
  public InputStream openContent() throws IOException {
    return Compression.requireUncompressed(openAt(0));
  }

  @Override
  public byte @Nullable [] getPrefetchedBytes() {
    return null;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
