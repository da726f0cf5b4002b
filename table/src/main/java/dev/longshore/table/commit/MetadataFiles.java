package dev.longshore.table.commit;

import dev.longshore.core.Futures;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.format.input.StoredFileInput;
import dev.longshore.format.typed.SeekableFileStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads and writes the metadata files of a table, on any store. Thread-safe. */
public final class MetadataFiles {
  private final FileStoreFactory factory;
  private final Map<Location, FileStore> stores = new ConcurrentHashMap<>();

  public MetadataFiles(FileStoreFactory factory) {
    this.factory = factory;
  }

  /** Parses a path that is not URI-encoded. One without a scheme is on the default file system. */
  public Location parsePath(String path) {
    return path.startsWith("/") ? factory.resolveLocation(path) : Location.parse(path);
  }

  public Optional<FileInfo> statFile(Location file) throws IOException {
    return getStore(file).statFile(file.key());
  }

  /** Like {@link #statFile}, but throws {@link FileNotFoundException}. */
  public FileInfo requireFile(Location file) throws IOException {
    return statFile(file).orElseThrow(() -> new FileNotFoundException(file.toString()));
  }

  public Optional<byte[]> readFile(Location file) throws IOException {
    return getStore(file).readFile(file.key());
  }

  public SeekableFileStream openFile(Location file) throws IOException {
    return new SeekableFileStream(new StoredFileInput(getStore(file), requireFile(file)));
  }

  /** Creates a file atomically. Returns false if it exists with other content. */
  public boolean createFile(Location file, byte[] content) throws IOException {
    // A retried request can collide with its own first attempt.
    return getStore(file).createFile(file.key(), content)
        || readFile(file).filter(stored -> Arrays.equals(stored, content)).isPresent();
  }

  public void replaceFile(Location file, byte[] content) throws IOException {
    deleteHadoopChecksum(file);
    getStore(file).replaceFile(file.key(), content);
  }

  public void deleteFile(Location file) throws IOException {
    deleteHadoopChecksum(file);
    getStore(file).deleteFile(file.key());
  }

  /** Hadoop's local file system rejects a file that no longer matches the checksum beside it. */
  private void deleteHadoopChecksum(Location file) throws IOException {
    if (file.isLocal()) {
      Location checksum = file.getParent().resolve("." + Keys.getName(file.key()) + ".crc");
      getStore(file).deleteFile(checksum.key());
    }
  }

  /** Returns the files of {@code directory} whose name is {@code firstName} or later, in order. */
  public List<FileInfo> listFiles(Location directory, String firstName) throws IOException {
    FileStore store = getStore(directory);
    String prefix = directory.toDirectory().key();
    String firstKey = prefix + firstName;
    List<FileInfo> files;
    if (store instanceof DirectoryStore directories) {
      files = listDirectory(directories, prefix, firstKey);
    } else {
      files = listObjects((ObjectStore) store, prefix, firstKey);
    }
    return files.stream()
        .filter(file -> file.key().compareTo(firstKey) >= 0)
        .sorted(Comparator.comparing(FileInfo::key))
        .toList();
  }

  private static List<FileInfo> listObjects(ObjectStore store, String prefix, String firstKey)
      throws IOException {
    String startAfter =
        store.supportsRangeListing() && !firstKey.equals(prefix)
            ? firstKey.substring(0, firstKey.length() - 1)
            : "";
    List<FileInfo> files = new ArrayList<>();
    String token = null;
    do {
      ObjectStore.ListingPage page =
          store.listObjects(
              new ObjectStore.ListRequest(prefix, startAfter, true, store.getPageSize(), token));
      files.addAll(page.files());
      token = page.nextPageToken();
    } while (token != null);
    return files;
  }

  private static List<FileInfo> listDirectory(DirectoryStore store, String prefix, String firstKey)
      throws IOException {
    List<FileInfo> files = new ArrayList<>();
    store.listDirectory(
        prefix,
        new DirectoryStore.Visitor() {
          @Override
          public boolean shouldVisit(String key) {
            return key.compareTo(firstKey) >= 0;
          }

          @Override
          public void visitFile(FileInfo file) {
            files.add(file);
          }

          @Override
          public void visitDirectory(String key) {}

          @Override
          public void visitLink(String key) throws IOException {
            store.statFile(key).ifPresent(files::add);
          }
        });
    return files;
  }

  private FileStore getStore(Location location) {
    return stores.computeIfAbsent(
        location.withKey(""), root -> Futures.callUnchecked(() -> factory.openStore(location)));
  }
}
