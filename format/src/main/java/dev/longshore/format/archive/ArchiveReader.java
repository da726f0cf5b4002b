package dev.longshore.format.archive;

import dev.longshore.core.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Iterates over the entries of one archive, in their stored order. */
interface ArchiveReader extends Closeable {
  /** What an entry represents. */
  enum EntryKind {
    FILE,
    DIRECTORY,
    LINK
  }

  /**
   * An entry, valid until the next one is read.
   *
   * @param content opens a stream that returns exactly {@code size} bytes or fails
   * @param isReopenable whether {@code content} may be called more than once
   */
  record Entry(
      String name,
      EntryKind kind,
      long size,
      long modificationTime,
      Futures.IoSupplier<InputStream> content,
      boolean isReopenable) {}

  /** Returns null after the last entry, once the archive is known to be complete. */
  @Nullable Entry nextEntry() throws IOException;
}
