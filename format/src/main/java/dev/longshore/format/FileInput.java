package dev.longshore.format;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A split of one version of a file. The caller handles versions, retries and prefetching, and
 * closes every stream opened here.
 */
public interface FileInput {
  Location location();

  FileInfo file();

  /** The split's start offset. A split contains the records that start within it. */
  long start();

  /** The split's end offset, exclusive; the file's size if the file is not split. */
  long end();

  /** The stored bytes from {@code offset} to the end of the file. May be called repeatedly. */
  InputStream openAt(long offset) throws IOException;

  /** The content from its start, decompressed according to its signature or extension. */
  InputStream openContent() throws IOException;

  /** Decompresses a part of this file, such as an archive entry, as {@link #openContent} would. */
  default InputStream decompressPart(String name, InputStream part) throws IOException {
    return part;
  }

  /** The stored bytes, which may be compressed, if they have been prefetched; otherwise null. */
  byte @Nullable [] getPrefetchedBytes();
}
