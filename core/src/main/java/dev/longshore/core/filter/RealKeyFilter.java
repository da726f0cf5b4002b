package dev.longshore.core.filter;

import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Applies a {@link FileFilter} to the targets of symbolic links. Immutable. */
public final class RealKeyFilter {
  private final FileFilter filter;
  private final String realBase;
  private final List<String> excludedDirectories = new ArrayList<>();

  /** Resolves the base and the excluded directories as they are now. */
  public RealKeyFilter(FileFilter filter) throws IOException {
    this.filter = filter;
    FileStore store = filter.getStore();
    realBase = store.resolveRealKey(filter.getBase().key());
    for (String directory : filter.getExcludedDirectories()) {
      excludedDirectories.add(store.resolveRealKey(directory));
    }
  }

  /**
   * Returns whether a link to the file or directory at {@code realKey} is followed. It is not if
   * the target is in an excluded directory, or if the source selects it under its own path.
   */
  public boolean isReadThroughLink(String realKey) {
    boolean isUnderBase = realKey.startsWith(realBase);
    for (String directory : excludedDirectories) {
      // An excluded directory that contains the base does not exclude the source itself.
      if (realKey.startsWith(directory) && !(isUnderBase && realBase.startsWith(directory))) {
        return false;
      }
    }
    if (!isUnderBase) {
      return true;
    }
    String key = filter.getBase().key() + realKey.substring(realBase.length());
    return !filter.isExcluded(key)
        && !(Keys.isDirectory(key) ? filter.selectsDirectory(key) : filter.acceptsKey(key));
  }
}
