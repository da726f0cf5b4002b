package dev.longshore.format.scan;

import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.FileInput;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open split. Its rows are valid only if {@link #close} returns normally. */
public final class SplitInput implements FileInput, Closeable {
  private final SplitOpener opener;
  private final FileSplit split;
  private final byte @Nullable [] storedBytes;
  private final ContentChecksum checksum;
  private final List<VersionCheckedInputStream> streams = new ArrayList<>();
  private final List<InputStream> decompressors = new ArrayList<>();

  SplitInput(SplitOpener opener, FileSplit split, byte @Nullable [] storedBytes) {
    this.opener = opener;
    this.split = split;
    this.storedBytes = storedBytes;
    this.checksum = new ContentChecksum(split.file().size());
    if (storedBytes != null) {
      checksum.addBytes(0, storedBytes, 0, storedBytes.length);
    }
  }

  public FileSplit getSplit() {
    return split;
  }

  /** Returns the CRC32C of the file's stored bytes, or null unless all of them were read. */
  public @Nullable Integer getChecksum() {
    return checksum.getValue();
  }

  @Override
  public Location location() {
    return opener.store().getLocation(split.file().key());
  }

  @Override
  public FileInfo file() {
    return split.file();
  }

  @Override
  public long start() {
    return split.start();
  }

  @Override
  public long end() {
    return split.end();
  }

  @Override
  public byte @Nullable [] getPrefetchedBytes() {
    return storedBytes;
  }

  @Override
  public InputStream openAt(long offset) {
    if (storedBytes != null) {
      return new ByteArrayInputStream(
          storedBytes, (int) Math.min(offset, storedBytes.length), storedBytes.length);
    }
    VersionCheckedInputStream stream =
        new VersionCheckedInputStream(opener.store(), file(), offset, checksum);
    streams.add(stream);
    return stream;
  }

  @Override
  public InputStream openContent() throws IOException {
    InputStream content = opener.compression().decompress(split.file().key(), openAt(0));
    decompressors.add(content);
    return content;
  }

  @Override
  public InputStream decompressPart(String name, InputStream part) throws IOException {
    return opener.compression().decompress(name, part);
  }

  /** Closes all streams and throws any store failure; a version change takes precedence. */
  @Override
  public void close() throws IOException {
    try {
      closeStreams(streams);
      closeStreams(decompressors);
      IOException storeFailure = findStoreFailure();
      if (storeFailure != null) {
        throw storeFailure;
      }
    } finally {
      streams.clear();
      decompressors.clear();
    }
  }

  private static void closeStreams(List<? extends InputStream> openStreams) {
    for (InputStream stream : openStreams) {
      try {
        stream.close();
      } catch (IOException recordedByStream) {
        // The stream records a store failure, which is thrown after all streams are closed.
      }
    }
  }

  private @Nullable IOException findStoreFailure() {
    IOException found = null;
    for (VersionCheckedInputStream stream : streams) {
      if (found == null || stream.getFailure() instanceof FileChangedException) {
        found = stream.getFailure();
      }
    }
    return found;
  }
}
