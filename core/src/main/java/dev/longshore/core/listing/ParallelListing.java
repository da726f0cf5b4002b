package dev.longshore.core.listing;

import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** One listing in progress. If any of its tasks fails, the whole listing fails. */
public final class ParallelListing {
  /** The maximum useful number of concurrent requests per listing. */
  private static final int PARALLELISM = 32;

  /** A unit of work, which may submit further tasks. */
  @FunctionalInterface
  interface Task {
    void run() throws IOException;
  }

  private final Executor executor;
  private final CompletableFuture<ParallelListing> completion = new CompletableFuture<>();
  private final AtomicInteger pendingTaskCount = new AtomicInteger();
  private final LongAdder requestCount = new LongAdder();
  private final LongAdder cost = new LongAdder();
  private final LongAdder directoryCount = new LongAdder();

  private ParallelListing(Executor executor) {
    this.executor = executor;
  }

  public static ParallelListing startListing(
      FileFilter filter, ListingPlan plan, ListingConsumer consumer, Executor executor) {
    ParallelListing listing = new ParallelListing(executor);
    listing.submitTask(() -> {
      if (filter.isSingleFile()) {
        Optional<FileInfo> file = filter.getStore().statFile(filter.getPrefixes().get(0));
        consumer.acceptFiles(file.filter(filter::acceptsFile).stream().toList());
      } else if (filter.getStore() instanceof ObjectStore objects) {
        new ObjectLister(objects, filter, plan, consumer, listing).startListing();
      } else if (filter.getStore() instanceof DirectoryStore directories) {
        new DirectoryLister(directories, filter, plan, consumer, listing).startListing();
      }
    });
    return listing;
  }

  /** Local listing is CPU-bound, so it uses fewer threads. */
  public static int getThreadCount(FileStore store) {
    int cores = Runtime.getRuntime().availableProcessors();
    return store.getRoot().isLocal() ? Math.min(PARALLELISM, 2 * cores) : PARALLELISM;
  }

  /** Returns a future that completes with the listing. Cancelling it stops the listing. */
  public CompletableFuture<ParallelListing> getCompletion() {
    return completion;
  }

  /** Returns the number of list requests sent so far. */
  public long getRequestCount() {
    return requestCount.sum();
  }

  /** Returns the number of entries that a repeated listing would visit if nothing changed. */
  public long getCost() {
    return cost.sum();
  }

  /** Returns the number of directories visited so far; 0 on an object store. */
  public long getDirectoryCount() {
    return directoryCount.sum();
  }

  void countDirectory() {
    directoryCount.increment();
  }

  void submitTask(Task task) {
    pendingTaskCount.incrementAndGet();
    executor.execute(() -> {
      try {
        if (!completion.isDone()) {
          task.run();
        }
      } catch (IOException | RuntimeException | Error e) {
        completion.completeExceptionally(e);
      }
      if (pendingTaskCount.decrementAndGet() == 0) {
        completion.complete(this);
      }
    });
  }

  int getIdleThreadCount() {
    return PARALLELISM - pendingTaskCount.get();
  }

  void countRequest() {
    requestCount.increment();
  }

  void addCost(long entries) {
    cost.add(entries);
  }
}
