package dev.longshore.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.Clock;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalResult;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The content and shared operations of the two in-memory stores. */
public abstract class InMemoryFileStore {
  public record StoredFile(FileInfo info, byte[] content) {
    public String getText() {
      return new String(content, UTF_8);
    }
  }

  public final NavigableMap<String, StoredFile> files =
      new ConcurrentSkipListMap<>(Keys.BYTE_ORDER);
  public final AtomicLong listRequestCount = new AtomicLong();
  public volatile FaultInjector faults = FaultInjector.NONE;
  public Consumer<StoredFile> onRemoval = removed -> {};
  protected final Clock clock;
  private final Location root;
  private long versionCount;

  InMemoryFileStore(String bucket, Clock clock) {
    root = new Location("mem", bucket, "");
    this.clock = clock;
  }

  public FileStore getStore() {
    return (FileStore) this;
  }

  public FileInfo putFile(String key, String text) {
    return putFile(key, text.getBytes(UTF_8), clock.getMillis());
  }

  public synchronized FileInfo putFile(String key, byte[] content, long modificationTime) {
    FileInfo info =
        new FileInfo(
            key,
            content.length,
            modificationTime,
            exposesPartialFiles() ? "" : "v" + ++versionCount,
            getChangeTime());
    if (files.put(key, new StoredFile(info, content)) == null) {
      recordDirectoryChange(key);
    }
    return info;
  }

  public synchronized void removeFile(String key) {
    files.remove(key);
    recordDirectoryChange(key);
  }

  void recordDirectoryChange(String key) {}

  long getChangeTime() {
    return 0;
  }

  public Location getRoot() {
    return root;
  }

  public abstract boolean exposesPartialFiles();

  public Optional<FileInfo> statFile(String key) throws IOException {
    faults.beforeRequest("stat", key);
    return Optional.ofNullable(files.get(key)).map(StoredFile::info);
  }

  public InputStream openFile(FileInfo file, long offset) throws IOException {
    faults.beforeRequest("open", file.key());
    StoredFile stored = files.get(file.key());
    if (stored == null) {
      throw new FileNotFoundException(root.withKey(file.key()).toString());
    }
    if (!stored.info.isSameVersion(file)) {
      throw new FileChangedException(root.withKey(file.key()));
    }
    return new ByteArrayInputStream(stored.content, (int) offset, stored.content.length);
  }

  public Optional<byte[]> readFile(String key) throws IOException {
    faults.beforeRequest("read", key);
    return Optional.ofNullable(files.get(key)).map(StoredFile::content);
  }

  public synchronized boolean createFile(String key, byte[] content) throws IOException {
    faults.beforeRequest("create", key);
    if (files.containsKey(key)) {
      return false;
    }
    putFile(key, content, clock.getMillis());
    faults.afterRequest("create", key);
    return true;
  }

  public void replaceFile(String key, byte[] content) throws IOException {
    faults.beforeRequest("replace", key);
    putFile(key, content, clock.getMillis());
    faults.afterRequest("replace", key);
  }

  public void deleteFile(String key) throws IOException {
    faults.beforeRequest("delete", key);
    removeFile(key);
    faults.afterRequest("delete", key);
  }

  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> expectedFiles) throws IOException {
    List<RemovalResult> results = new ArrayList<>();
    for (FileInfo file : expectedFiles) {
      results.add(removeIfUnchanged(file));
    }
    return results;
  }

  /** Copies and then deletes, as an object store does. */
  public synchronized RemovalResult moveIfUnchanged(FileInfo file, String destination)
      throws IOException {
    faults.beforeRequest("copy", file.key());
    StoredFile source = files.get(file.key());
    if (source != null && source.info.isSameVersion(file)) {
      StoredFile existing = files.get(destination);
      if (existing != null && !Arrays.equals(existing.content, source.content)) {
        return RemovalResult.DESTINATION_EXISTS;
      }
      putFile(destination, source.content, source.info.modificationTime());
      faults.afterRequest("copy", file.key());
    }
    return removeIfUnchanged(file);
  }

  private synchronized RemovalResult removeIfUnchanged(FileInfo file) throws IOException {
    faults.beforeRequest("remove", file.key());
    StoredFile stored = files.get(file.key());
    if (stored == null || !stored.info.isSameVersion(file)) {
      return stored == null ? RemovalResult.ABSENT : RemovalResult.CHANGED;
    }
    removeFile(file.key());
    onRemoval.accept(stored);
    faults.afterRequest("remove", file.key());
    return RemovalResult.DONE;
  }
}
