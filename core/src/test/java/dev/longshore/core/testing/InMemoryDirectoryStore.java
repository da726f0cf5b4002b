package dev.longshore.core.testing;

import dev.longshore.core.Clock;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** An in-memory file system that has directory change times and exposes partial files. */
public final class InMemoryDirectoryStore extends InMemoryFileStore implements DirectoryStore {
  public boolean hasChangeTimes = true;

  /** Whether a write sets {@link FileInfo#changeTime}, as on a local file system. */
  public boolean recordsChangeTime = true;

  /** The keys for which {@link #isOpenForWriting} returns true. */
  public final Set<String> openFiles = ConcurrentHashMap.newKeySet();

  private final Map<String, Long> changeTimes = new ConcurrentHashMap<>();
  private long changeCount;

  public InMemoryDirectoryStore(String authority, Clock clock) {
    super(authority, clock);
  }

  @Override
  void recordDirectoryChange(String key) {
    String directory = Keys.getParent(key);
    if (changeTimes.put(directory, ++changeCount) == null && !directory.isEmpty()) {
      recordDirectoryChange(directory);
    }
  }

  @Override
  long getChangeTime() {
    return recordsChangeTime ? clock.getMillis() : 0;
  }

  @Override
  public boolean isOpenForWriting(String key) {
    return openFiles.contains(key);
  }

  @Override
  public boolean exposesPartialFiles() {
    return true;
  }

  @Override
  public boolean isDirectory(String directory) {
    return changeTimes.containsKey(directory);
  }

  @Override
  public boolean hasReliableChangeTimes(String directory) {
    return hasChangeTimes;
  }

  @Override
  public OptionalLong getDirectoryVersion(String directory) {
    return OptionalLong.of(changeTimes.getOrDefault(directory, 0L));
  }

  @Override
  public void listDirectory(String directory, Visitor visitor) throws IOException {
    faults.beforeRequest("list", directory);
    listRequestCount.incrementAndGet();
    for (StoredFile stored :
        List.copyOf(files.subMap(directory, Keys.getUpperBound(directory)).values())) {
      String key = stored.info().key();
      if (Keys.getParent(key).equals(directory) && visitor.shouldVisit(key)) {
        visitor.visitFile(stored.info());
      }
    }
    for (String child : new TreeSet<>(changeTimes.keySet())) {
      if (!child.isEmpty() && Keys.getParent(child).equals(directory)) {
        visitor.visitDirectory(child);
      }
    }
  }
}
