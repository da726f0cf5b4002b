package dev.longshore.format.schema;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** A split of a local file that has not been prefetched. */
public record LocalFileInput(FileInfo file, long start, long end) implements FileInput {
  @Override
  public Location location() {
    return LocalStore.INSTANCE.getLocation(file.key());
  }

  @Override
  public InputStream openAt(long offset) throws IOException {
    return LocalStore.INSTANCE.openFile(file, offset);
  }

  @Override
  public InputStream openContent() throws IOException {
    return file.key().endsWith(".gz") ? new GZIPInputStream(openAt(0)) : openAt(0);
  }

  @Override
  public byte[] getPrefetchedBytes() {
    return null;
  }
}
