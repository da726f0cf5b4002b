package dev.longshore.format.scan;

import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of a file. The last bytes are returned only after the store has confirmed the
 * version, and a truncated response fails. Retries are left to the store.
 */
final class VersionCheckedInputStream extends InputStream {
  private final FileStore store;
  private final FileInfo file;
  private final @Nullable ContentChecksum checksum;

  private long position;
  private @Nullable InputStream connection;
  private @Nullable IOException failure;

  VersionCheckedInputStream(
      FileStore store, FileInfo file, long offset, @Nullable ContentChecksum checksum) {
    this.checksum = checksum;
    this.store = store;
    this.file = file;
    this.position = offset;
  }

  /** Returns the exception of a read or close, even if the decoder caught or wrapped it. */
  @Nullable IOException getFailure() {
    return failure;
  }

  @Override
  public int read() throws IOException {
    byte[] singleByte = new byte[1];
    return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length == 0 || position >= file.size()) {
      return length == 0 ? 0 : -1;
    }
    try {
      int count = readChecked(buffer, offset, (int) Math.min(length, file.size() - position));
      if (checksum != null) {
        checksum.addBytes(position, buffer, offset, count);
      }
      position += count;
      return count;
    } catch (IOException e) {
      failure = disconnectAfterFailure(e);
      throw failure;
    }
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(0, file.size() - position));
  }

  private int readChecked(byte[] buffer, int offset, int length) throws IOException {
    if (connection == null) {
      connection = store.openFile(file, position);
    }
    int count = connection.read(buffer, offset, length);
    if (count < 0) {
      throw new EOFException("only %d of %d bytes arrived".formatted(position, file.size()));
    }
    if (position + count == file.size()) {
      if (connection.read() >= 0) {
        throw new FileChangedException(store.getLocation(file.key()));
      }
      disconnect();
    }
    return count;
  }

  /** Returns the failure to report. A version change detected on close takes precedence. */
  private IOException disconnectAfterFailure(IOException readFailure) {
    try {
      disconnect();
    } catch (FileChangedException changed) {
      return changed;
    } catch (IOException e) {
      if (!e.equals(readFailure)) {
        readFailure.addSuppressed(e);
      }
    }
    return readFailure;
  }

  private void disconnect() throws IOException {
    InputStream openConnection = connection;
    connection = null;
    if (openConnection != null) {
      openConnection.close();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      disconnect();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }
}
