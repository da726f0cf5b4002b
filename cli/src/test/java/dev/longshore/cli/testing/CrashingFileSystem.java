package dev.longshore.cli.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk under the scheme {@code crash}. After a number of writes, it refuses all further
 * ones.
 */
public final class CrashingFileSystem extends RawLocalFileSystem {
  public static final String SETTING = "--conf=fs.crash.impl=" + CrashingFileSystem.class.getName();

  private static final AtomicLong REMAINING_WRITES = new AtomicLong(Long.MAX_VALUE);

  /** Returns whether a write was refused since the last call. */
  public static boolean allowWrites(long count) {
    return REMAINING_WRITES.getAndSet(count) < 0;
  }

  private static void countWrite() {
    if (REMAINING_WRITES.decrementAndGet() < 0) {
      // Unchecked, so that nothing retries it.
      throw new IllegalStateException("Simulated crash");
    }
  }

  @Override
  public URI getUri() {
    return URI.create("crash:///");
  }

  @Override
  public String getScheme() {
    return "crash";
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path file, boolean append, FsPermission permission) throws IOException {
    countWrite();
    return super.createOutputStreamWithMode(file, append, permission);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    countWrite();
    return !exists(to) && super.rename(from, to);
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    countWrite();
    return super.delete(file, recursive);
  }

  /** Avoids a child process for each file. */
  @Override
  public void setPermission(Path file, FsPermission permission) {}
}
