package dev.longshore.core.listing;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lists an object store by key range, and splits a range that consists of unknown keys. */
final class ObjectLister {
  /**
   * A speculative range is often empty, and its response then holds only keys of the next range.
   */
  private static final int SPECULATIVE_PAGE_SIZE = 100;

  private static final int MAX_PARENT_PAGES = 5;

  private final ObjectStore store;
  private final FileFilter filter;
  private final ListingPlan plan;
  private final ListingConsumer consumer;
  private final ParallelListing listing;
  private final Comparator<String> order;
  private final boolean supportsRangeListing;
  private final AtomicLong newKeyCount = new AtomicLong();

  ObjectLister(
      ObjectStore store,
      FileFilter filter,
      ListingPlan plan,
      ListingConsumer consumer,
      ParallelListing listing)
      throws IOException {
    this.store = store;
    this.filter = filter;
    this.plan = plan;
    this.consumer = consumer;
    this.listing = listing;
    order = store.getKeyOrder();
    supportsRangeListing = store.supportsRangeListing();
  }

  void startListing() {
    for (String prefix : filter.getPrefixes()) {
      for (KeyRange range : supportsRangeListing ? splitPlanRanges() : List.of(KeyRange.ALL)) {
        if (!range.endsBefore(prefix, order)
            && order.compare(range.after(), Keys.getUpperBound(prefix)) < 0) {
          scheduleListing(prefix, range, store.getPageSize(), null);
        }
      }
    }
    plan.parents().stream()
        .filter(parent -> !plan.coversDirectory(parent, order))
        .forEach(parent -> listing.submitTask(() -> listNewSubdirectories(parent)));
  }

  private List<KeyRange> splitPlanRanges() {
    return plan.ranges().stream()
        .flatMap(r -> r.splitAt(plan.splitPoints(), order).stream())
        .toList();
  }

  /**
   * Schedules one page per task, so that a long range does not starve a short listing of threads.
   */
  private void scheduleListing(String prefix, KeyRange range, int maxKeys, @Nullable String token) {
    listing.submitTask(() -> listPage(prefix, range, maxKeys, token));
  }

  private void listPage(String prefix, KeyRange range, int maxKeys, @Nullable String token)
      throws IOException {
    String after = order.compare(range.after(), prefix) < 0 ? "" : range.after();
    ObjectStore.ListingPage page =
        sendRequest(new ObjectStore.ListRequest(prefix, after, false, maxKeys, token));
    List<FileInfo> inRange =
        page.files().stream().filter(file -> !range.endsBefore(file.key(), order)).toList();
    listing.addCost(inRange.size());
    List<FileInfo> selected = inRange.stream().filter(filter::acceptsFile).toList();
    int newFileCount = consumer.acceptFiles(selected).newFileCount();
    if (page.nextPageToken() == null || inRange.size() < page.files().size()) {
      return;
    }
    if (!supportsRangeListing || inRange.isEmpty()) {
      scheduleListing(prefix, range, store.getPageSize(), page.nextPageToken());
      return;
    }
    String last = inRange.get(inRange.size() - 1).key();
    KeyRange remainder = new KeyRange(skipExcludedDirectory(last), range.upTo());
    if (range.upTo() != null && order.compare(remainder.after(), range.upTo()) >= 0) {
      return;
    }
    // Only a backlog justifies the requests that inaccurate split points waste.
    boolean isBacklog =
        newKeyCount.addAndGet(newFileCount) > store.getPageSize()
            && 2 * newFileCount > inRange.size();
    List<String> splitPoints =
        isBacklog && maxKeys == store.getPageSize()
            ? SplitPointEstimator.estimateSplitPoints(
                prefix, inRange.get(0).key(), last, range.upTo(), listing.getIdleThreadCount())
            : List.of();
    List<KeyRange> subranges = remainder.splitAt(splitPoints, order);
    scheduleListing(prefix, subranges.get(0), store.getPageSize(), null);
    subranges.stream()
        .skip(1)
        .forEach(subrange -> scheduleListing(prefix, subrange, SPECULATIVE_PAGE_SIZE, null));
  }

  /**
   * Returns the upper bound of the topmost excluded directory of {@code key}, or else {@code key}.
   */
  private String skipExcludedDirectory(String key) {
    int baseLength = filter.getBase().key().length();
    for (int slash = key.indexOf('/', baseLength);
        slash >= 0;
        slash = key.indexOf('/', slash + 1)) {
      String directory = key.substring(0, slash + 1);
      if (!filter.mayContainFiles(directory)
          && order.compare(Keys.getUpperBound(directory), key) > 0) {
        return Keys.getUpperBound(directory);
      }
    }
    return key;
  }

  private void listNewSubdirectories(String parent) throws IOException {
    String token = null;
    for (int pages = 0; pages == 0 || (token != null && pages < MAX_PARENT_PAGES); pages++) {
      ObjectStore.ListingPage page =
          sendRequest(new ObjectStore.ListRequest(parent, "", true, store.getPageSize(), token));
      consumer.acceptFiles(page.files().stream().filter(filter::acceptsFile).toList());
      for (String directory : page.directories()) {
        if (filter.mayContainFiles(directory)
            && !plan.coversDirectory(directory, order)
            && !consumer.hasKnownFilesUnder(directory)) {
          scheduleListing(directory, KeyRange.ALL, store.getPageSize(), null);
        }
      }
      token = page.nextPageToken();
    }
  }

  private ObjectStore.ListingPage sendRequest(ObjectStore.ListRequest request) throws IOException {
    listing.countRequest();
    return store.listObjects(request);
  }
}
