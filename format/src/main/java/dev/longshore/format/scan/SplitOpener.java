package dev.longshore.format.scan;

import dev.longshore.core.Clock;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.input.Compression;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** Opens splits. A small file is fetched completely first, so all its rows are of one version. */
public record SplitOpener(
    FileStore store, Compression compression, long settleMillis, Clock clock) {
  /** Larger files are streamed. */
  static final long MAX_FETCH_BYTES = 8L << 20;

  private static final int MAX_OPEN_ATTEMPTS = 10;

  static long getFetchBytes(FileSplit split, long limit) {
    return split.isWholeFile() && split.getLength() <= limit ? split.getLength() : 0;
  }

  /** Opens the planned version, or the current one if a file within {@code fetchLimit} changed. */
  public SplitInput openSplit(FileSplit planned, long fetchLimit) throws IOException {
    FileSplit split = planned;
    for (int attempt = 1; ; attempt++) {
      try {
        if (split.isChanged() && split.getLength() == 0) {
          checkVersion(split.file());
        }
        byte[] content = getFetchBytes(split, fetchLimit) > 0 ? fetchContent(split.file()) : null;
        return new SplitInput(this, split, content);
      } catch (FileChangedException e) {
        if (attempt == MAX_OPEN_ATTEMPTS) {
          throw e;
        }
        split = split.withVersion(waitUntilSettled(getCurrentVersion(split.file())));
      }
    }
  }

  /**
   * Waits until the version is {@code settleMillis} old; the read then detects any later change.
   */
  FileInfo waitUntilSettled(FileInfo version) throws IOException {
    if (store.exposesPartialFiles()) {
      clock.sleep(
          Math.min(settleMillis, version.modificationTime() + settleMillis - clock.getMillis()));
    }
    return version;
  }

  boolean isCompressed(FileInfo file) {
    return compression.hasCompressedExtension(file.key())
        || ArchiveType.findByName(file.key()).isPresent()
        || file.key().endsWith(".xlsx");
  }

  /** A rewrite starts by truncating, and reading zero bytes cannot detect a later change. */
  private void checkVersion(FileInfo emptyFile) throws IOException {
    if (!getCurrentVersion(emptyFile).isSameVersion(emptyFile)) {
      throw new FileChangedException(store.getLocation(emptyFile.key()));
    }
  }

  private FileInfo getCurrentVersion(FileInfo file) throws IOException {
    return store
        .statFile(file.key())
        .orElseThrow(() -> new FileNotFoundException(store.getLocation(file.key()).toString()));
  }

  private byte[] fetchContent(FileInfo file) throws IOException {
    byte[] content = new byte[(int) file.size()];
    try (InputStream stored = new VersionCheckedInputStream(store, file, 0, null)) {
      stored.readNBytes(content, 0, content.length);
    }
    return content;
  }
}
