package dev.longshore.bench;

import dev.longshore.core.Clock;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The local disk with a bucket's latency, since {@link LoopbackS3} takes no writes. */
final class DelayedStore implements DirectoryStore {
  static final Location ROOT = new Location("delayed", "bucket", "");
  private static final long LATENCY_MILLIS = 20;

  final AtomicLong listRequestCount = new AtomicLong();

  private static LocalStore awaitResponse() throws IOException {
    Clock.SYSTEM.sleep(LATENCY_MILLIS);
    return LocalStore.INSTANCE;
  }

  @Override
  public Location getRoot() {
    return ROOT;
  }

  @Override
  public boolean exposesPartialFiles() {
    return false;
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    return awaitResponse().statFile(key);
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    return awaitResponse().openFile(file, offset);
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    return awaitResponse().readFile(key);
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    return awaitResponse().createFile(key, content);
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    awaitResponse().replaceFile(key, content);
  }

  @Override
  public void deleteFile(String key) throws IOException {
    awaitResponse().deleteFile(key);
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) throws IOException {
    return awaitResponse().deleteIfUnchanged(files);
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) throws IOException {
    return awaitResponse().moveIfUnchanged(file, destinationKey);
  }

  @Override
  public void listDirectory(String directory, Visitor visitor) throws IOException {
    listRequestCount.incrementAndGet();
    awaitResponse().listDirectory(directory, visitor);
  }

  @Override
  public boolean isDirectory(String directory) throws IOException {
    return awaitResponse().isDirectory(directory);
  }
}
