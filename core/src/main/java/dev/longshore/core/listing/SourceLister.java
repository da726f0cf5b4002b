package dev.longshore.core.listing;

import dev.longshore.core.Futures;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.TableDetector;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;

/** Lists a source once, without a ledger: for batch reads, schema inference and verification. */
public final class SourceLister {
  /**
   * A larger source is sampled from the files listed first, so that it is not fully listed twice.
   */
  private static final int MAX_SAMPLE_CANDIDATES = 20_000;

  private SourceLister() {}

  /** Returns all selected non-empty files in key order. */
  public static List<FileInfo> listAllFiles(FileFilter filter) throws IOException {
    List<FileInfo> allFiles = listFirstFiles(filter, Integer.MAX_VALUE);
    allFiles.sort(Comparator.comparing(FileInfo::key, Keys.BYTE_ORDER));
    return allFiles;
  }

  /**
   * Returns non-empty files, newest first, until {@code maxFiles} or {@code maxBytes} is reached.
   */
  public static List<FileInfo> sampleFiles(FileFilter filter, int maxFiles, long maxBytes)
      throws IOException {
    List<FileInfo> listedFiles = listFirstFiles(filter, Math.max(maxFiles, MAX_SAMPLE_CANDIDATES));
    listedFiles.sort(
        Comparator.comparingLong(FileInfo::modificationTime)
            .reversed()
            .thenComparing(FileInfo::key));
    int count = 0;
    for (long bytes = 0;
        count < Math.min(maxFiles, listedFiles.size()) && bytes < maxBytes;
        count++) {
      bytes += listedFiles.get(count).size();
    }
    return List.copyOf(listedFiles.subList(0, count));
  }

  /**
   * Visits all selected files, including empty ones, in batches and from many threads.
   *
   * @param visitor returns false to stop the listing
   * @return the number of list requests
   */
  public static long visitFiles(FileFilter filter, Predicate<List<FileInfo>> visitor)
      throws IOException {
    return visitFiles(filter, LinkRegistry.ofMemory(), visitor);
  }

  /** Like {@link #visitFiles(FileFilter, Predicate)}, but resolves links as a given stream does. */
  public static long visitFiles(
      FileFilter filter, LinkRegistry links, Predicate<List<FileInfo>> visitor) throws IOException {
    TableDetector.checkNotTable(filter);
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    ListingConsumer consumer =
        new ListingConsumer() {
          @Override
          public Result acceptFiles(List<FileInfo> files) {
            if (!visitor.test(files)) {
              stopped.complete(true);
            }
            return new Result(files.size(), List.of());
          }

          @Override
          public LinkRegistry getLinkRegistry() {
            return links;
          }
        };
    Optional<FileSinkLog> sinkLog = FileSinkLog.of(filter);
    if (sinkLog.isPresent()) {
      sinkLog.get().readNewBatches(consumer);
      return 1;
    }
    ExecutorService pool =
        Futures.createThreadPool("listing", ParallelListing.getThreadCount(filter.getStore()));
    ParallelListing listing =
        ParallelListing.startListing(filter, ListingPlan.ofAllKeys(List.of()), consumer, pool);
    try {
      Futures.awaitResult(CompletableFuture.anyOf(listing.getCompletion(), stopped));
      return listing.getRequestCount();
    } finally {
      listing.getCompletion().cancel(false);
      pool.shutdown();
    }
  }

  private static List<FileInfo> listFirstFiles(FileFilter filter, int limit) throws IOException {
    List<FileInfo> listedFiles = Collections.synchronizedList(new ArrayList<>());
    visitFiles(
        filter,
        files -> {
          listedFiles.addAll(files.stream().filter(file -> file.size() > 0).toList());
          return listedFiles.size() < limit;
        });
    return new ArrayList<>(listedFiles);
  }
}
