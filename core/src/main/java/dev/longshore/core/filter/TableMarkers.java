package dev.longshore.core.filter;

import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;

/** Detects directories, such as those with which tables and file sinks mark their output. */
public final class TableMarkers {
  private TableMarkers() {}

  /** Returns the source's base directory without trailing partition directories. */
  public static Location getTableRoot(FileFilter filter) {
    Location root = filter.getBase();
    while (Keys.getName(root.key()).contains("=")) {
      root = root.getParent();
    }
    return root;
  }

  /** Returns whether {@code directory} exists. On an object store, it must contain a file. */
  public static boolean hasDirectory(FileStore store, Location directory) throws IOException {
    return store instanceof DirectoryStore directories
        ? directories.isDirectory(directory.key())
        : !listFirstFiles(store, directory).isEmpty();
  }

  static List<FileInfo> listFirstFiles(FileStore store, Location directory) throws IOException {
    if (store instanceof ObjectStore objects) {
      ObjectStore.ListingPage page = new ObjectStore.ListingPage(List.of(), List.of(), null);
      do {
        page =
            objects.listObjects(
                new ObjectStore.ListRequest(
                    directory.key(), "", false, 1000, page.nextPageToken()));
      } while (page.files().isEmpty() && page.nextPageToken() != null);
      return page.files();
    }
    return store.listChildren(directory.key()).files();
  }

  /** Returns whether an object store has a directory marker, which only its parent lists. */
  static boolean hasDirectoryMarker(FileStore store, Location directory) throws IOException {
    String key = directory.key();
    if (!(store instanceof ObjectStore objects) || key.isEmpty()) {
      return key.isEmpty();
    }
    String prefix = key.substring(0, key.length() - 1);
    try {
      return objects
          .listObjects(new ObjectStore.ListRequest(prefix, "", true, objects.getPageSize(), null))
          .directories()
          .contains(key);
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException accessDenied) {
      // Permissions may end at the directory's own prefix, so its absence cannot be established.
      return true;
    }
  }
}
