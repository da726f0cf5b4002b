package dev.longshore.core.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store with a flat namespace, which lists one page of keys per request. */
public non-sealed interface ObjectStore extends FileStore {
  /**
   * A request for one page of keys.
   *
   * @param prefix any key prefix, not necessarily a directory
   * @param startAfter an exclusive lower bound; must be empty unless {@link #supportsRangeListing}
   * @param isDelimited whether keys with a further slash are grouped into directories
   * @param pageToken the continuation token of the previous page
   */
  record ListRequest(
      String prefix,
      String startAfter,
      boolean isDelimited,
      int maxKeys,
      @Nullable String pageToken) {}

  /**
   * One response, without directory markers. A page may be short or empty although more keys
   * follow: only a null token ends a listing.
   */
  record ListingPage(
      List<FileInfo> files, List<String> directories, @Nullable String nextPageToken) {}

  ListingPage listObjects(ListRequest request) throws IOException;

  /**
   * Returns whether keys are listed in {@link #getKeyOrder} and a listing can start after any key.
   */
  boolean supportsRangeListing() throws IOException;

  default Comparator<String> getKeyOrder() throws IOException {
    return Keys.BYTE_ORDER;
  }

  /** Returns the maximum number of keys per response. */
  default int getPageSize() {
    return 1000;
  }

  /**
   * Returns {@code file} with the version tag that a conditional request needs, fetched if absent.
   */
  default FileInfo resolveVersionTag(FileInfo file) throws IOException {
    if (!file.versionTag().isEmpty()) {
      return file;
    }
    Location location = getLocation(file.key());
    return Optional.of(
            statFile(file.key()).orElseThrow(() -> new FileNotFoundException(location.toString())))
        .filter(file::isSameVersion)
        .orElseThrow(() -> new FileChangedException(location));
  }

  @Override
  default DirectoryListing listChildren(String directory) throws IOException {
    List<FileInfo> files = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    String token = null;
    do {
      ListingPage page = listObjects(new ListRequest(directory, "", true, getPageSize(), token));
      files.addAll(page.files());
      directories.addAll(page.directories());
      token = page.nextPageToken();
    } while (token != null);
    return new DirectoryListing(files, directories);
  }
}
