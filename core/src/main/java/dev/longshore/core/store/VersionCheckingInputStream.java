package dev.longshore.core.store;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Emulates a conditional read by checking the file's version when the stream is closed. */
public final class VersionCheckingInputStream extends FilterInputStream {
  private final FileStore store;
  private final FileInfo expected;
  private boolean closed;

  public VersionCheckingInputStream(InputStream content, FileStore store, FileInfo expected) {
    super(content);
    this.store = store;
    this.expected = expected;
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    super.close();
    // A file deleted after it was opened could have been any version, so that counts as a change.
    if (!store.isCurrentVersion(expected)) {
      throw new FileChangedException(store.getLocation(expected.key()));
    }
  }
}
