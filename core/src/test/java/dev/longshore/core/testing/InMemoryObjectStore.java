package dev.longshore.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.Clock;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** An in-memory object store. */
public final class InMemoryObjectStore extends InMemoryFileStore implements ObjectStore {
  public int pageSize = 1000;
  public boolean listsRanges = true;
  public Comparator<String> order = Keys.BYTE_ORDER;

  /** Decides whether the next response is an empty page with a continuation token. */
  public BooleanSupplier emptyPage = () -> false;

  public InMemoryObjectStore(String bucket, Clock clock) {
    super(bucket, clock);
  }

  @Override
  public boolean exposesPartialFiles() {
    return false;
  }

  @Override
  public boolean supportsRangeListing() {
    return listsRanges;
  }

  @Override
  public Comparator<String> getKeyOrder() {
    return order;
  }

  private NavigableMap<String, StoredFile> getSortedFiles() {
    if (order == Keys.BYTE_ORDER) {
      return files;
    }
    NavigableMap<String, StoredFile> sorted = new TreeMap<>(order);
    sorted.putAll(files);
    return sorted;
  }

  @Override
  public int getPageSize() {
    return pageSize;
  }

  @Override
  public ListingPage listObjects(ListRequest request) throws IOException {
    faults.beforeRequest("list", request.prefix());
    listRequestCount.incrementAndGet();
    assertThat(listsRanges || request.startAfter().isEmpty()).isTrue();
    String after = request.pageToken() != null ? request.pageToken() : request.startAfter();
    List<FileInfo> pageFiles = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    int remainingKeys = emptyPage.getAsBoolean() ? 0 : Math.min(pageSize, request.maxKeys());
    NavigableMap<String, StoredFile> sorted = getSortedFiles();
    while (true) {
      Map.Entry<String, StoredFile> next =
          order.compare(after, request.prefix()) < 0
              ? sorted.ceilingEntry(request.prefix())
              : sorted.higherEntry(after);
      boolean isLastPage = next == null || !next.getKey().startsWith(request.prefix());
      if (isLastPage || remainingKeys-- == 0) {
        return new ListingPage(pageFiles, directories, isLastPage ? null : after);
      }
      after = next.getKey();
      int slash = after.indexOf('/', request.prefix().length());
      if (request.isDelimited() && slash >= 0) {
        directories.add(after.substring(0, slash + 1));
        after = Keys.getUpperBound(after.substring(0, slash + 1));
      } else if (!after.endsWith("/")) {
        pageFiles.add(next.getValue().info());
      }
    }
  }

  @Override
  public Optional<ObjectMetadata> readObjectMetadata(String key) throws IOException {
    return statFile(key)
        .map(file ->
            new ObjectMetadata(
                "text/plain", file.versionTag(), Map.of("key", key), Map.of(), null));
  }
}
