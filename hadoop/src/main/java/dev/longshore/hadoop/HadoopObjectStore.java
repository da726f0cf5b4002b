package dev.longshore.hadoop;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/**
 * S3 through a connector that exposes no SDK v2 client. It lists recursively, 1,000 keys per
 * request, but cannot start after a key: a page token identifies an open iterator in this JVM.
 */
final class HadoopObjectStore extends HadoopFileStore implements ObjectStore {
  /** Callers may abandon a listing, so the oldest ones beyond this limit are evicted. */
  private static final int MAX_OPEN_LISTINGS = 256;

  private static final Map<String, Listing> OPEN_LISTINGS = new LinkedHashMap<>();

  HadoopObjectStore(FileSystem fileSystem, Location root) {
    super(fileSystem, root);
  }

  @Override
  FileStore getStore() {
    return this;
  }

  @Override
  public boolean exposesPartialFiles() {
    return false;
  }

  @Override
  public boolean supportsRangeListing() {
    return false;
  }

  @Override
  public ListingPage listObjects(ListRequest request) throws IOException {
    Listing listing =
        request.pageToken() == null ? new Listing(request) : resumeListing(request.pageToken());
    List<FileInfo> files = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    while (files.size() + directories.size() < request.maxKeys()) {
      FileStatus entry = listing.nextEntry();
      if (entry == null) {
        return new ListingPage(files, directories, null);
      } else if (entry.isDirectory()) {
        directories.add(toKey(entry));
      } else {
        files.add(toFileInfo(entry));
      }
    }
    return new ListingPage(files, directories, suspendListing(listing));
  }

  private static String suspendListing(Listing listing) {
    String token = UUID.randomUUID().toString();
    synchronized (OPEN_LISTINGS) {
      OPEN_LISTINGS.put(token, listing);
      if (OPEN_LISTINGS.size() > MAX_OPEN_LISTINGS) {
        OPEN_LISTINGS.remove(OPEN_LISTINGS.keySet().iterator().next());
      }
    }
    return token;
  }

  private Listing resumeListing(String token) throws IOException {
    synchronized (OPEN_LISTINGS) {
      Listing listing = OPEN_LISTINGS.remove(token);
      if (listing == null) {
        throw new IOException("A listing of " + getRoot() + " has expired and must start again");
      }
      return listing;
    }
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    try (OutputStream out = fileSystem.create(toPath(key), false)) {
      out.write(content);
      return true;
    } catch (FileAlreadyExistsException alreadyExists) {
      return false;
    }
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    try (OutputStream out = fileSystem.create(toPath(key), true)) {
      out.write(content);
    }
  }

  /**
   * Hadoop lists only whole directories, so a partial prefix is matched against its parent's
   * entries.
   */
  private final class Listing {
    private final ListRequest request;
    private final Deque<RemoteIterator<? extends FileStatus>> sources = new ArrayDeque<>();

    Listing(ListRequest request) throws IOException {
      this.request = request;
      String directory = request.prefix().substring(0, request.prefix().lastIndexOf('/') + 1);
      if (request.isDelimited() || !directory.equals(request.prefix())) {
        sources.push(listEntries(directory));
      } else {
        pushDirectory(directory);
      }
    }

    @Nullable FileStatus nextEntry() throws IOException {
      while (!sources.isEmpty()) {
        if (!sources.element().hasNext()) {
          sources.pop();
          continue;
        }
        FileStatus entry = sources.element().next();
        if (!toKey(entry).startsWith(request.prefix())) {
          continue;
        }
        if (!entry.isDirectory() || request.isDelimited()) {
          return entry;
        }
        pushDirectory(toKey(entry));
      }
      return null;
    }

    private void pushDirectory(String directory) throws IOException {
      try {
        sources.push(fileSystem.listFiles(toPath(directory), true));
      } catch (FileNotFoundException absent) {
        // A missing directory is empty. A missing bucket throws a different exception.
      }
    }
  }
}
