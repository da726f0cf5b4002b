package dev.longshore.format.scan;

import dev.longshore.core.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Opens a task's splits in order, and prefetches the following ones within a memory limit. */
public final class FilePrefetcher implements Closeable {
  private static final int MAX_FILES = 64;
  private static final long MAX_BYTES = 48L << 20;

  static final Executor EXECUTOR =
      Futures.createThreadPool(
          "fetch", MAX_FILES * Math.min(8, Runtime.getRuntime().availableProcessors()));

  /**
   * Files in the page cache are read fastest on the calling thread. Reads that exceed this time
   * plus one nanosecond per byte come from a disk or network, where concurrent requests are faster.
   */
  private static final long CACHED_FETCH_NANOS = 30_000;

  private static final long SYNCHRONOUS_BUDGET_NANOS = 50_000_000;

  private final SplitOpener opener;
  private final List<FileSplit> splits;
  private final Deque<CompletableFuture<SplitInput>> pendingFetches = new ArrayDeque<>();
  private int nextIndex;
  private long pendingBytes;
  private long remainingBudgetNanos;

  public FilePrefetcher(SplitOpener opener, List<FileSplit> splits) {
    this.opener = opener;
    this.splits = splits;
    this.remainingBudgetNanos = opener.store().getRoot().isLocal() ? SYNCHRONOUS_BUDGET_NANOS : -1;
  }

  /** Returns the split that {@link #openNextSplit} opens next, or null after the last. */
  public @Nullable FileSplit peekSplit() {
    return nextIndex < splits.size() ? splits.get(nextIndex) : null;
  }

  /** Advances by one split, even if that split cannot be opened. */
  public SplitInput openNextSplit() throws IOException {
    if (remainingBudgetNanos >= 0) {
      long startNanos = System.nanoTime();
      SplitInput file = opener.openSplit(splits.get(nextIndex++), SplitOpener.MAX_FETCH_BYTES);
      remainingBudgetNanos +=
          CACHED_FETCH_NANOS + getFetchBytes(file.getSplit()) - (System.nanoTime() - startNanos);
      return file;
    }
    startFetches();
    pendingBytes -= getFetchBytes(splits.get(nextIndex++));
    return Futures.awaitResult(pendingFetches.remove());
  }

  /** Replaces {@link #openNextSplit} for a task that reads no content. */
  SplitInput openNextSplitWithoutFetch() throws IOException {
    return opener.openSplit(splits.get(nextIndex++), 0);
  }

  private void startFetches() {
    while (pendingFetches.size() < MAX_FILES && nextIndex + pendingFetches.size() < splits.size()) {
      FileSplit split = splits.get(nextIndex + pendingFetches.size());
      if (pendingBytes + getFetchBytes(split) > MAX_BYTES) {
        return;
      }
      pendingBytes += getFetchBytes(split);
      pendingFetches.add(
          Futures.supplyAsync(
              EXECUTOR, () -> opener.openSplit(split, SplitOpener.MAX_FETCH_BYTES)));
    }
  }

  private static long getFetchBytes(FileSplit split) {
    return SplitOpener.getFetchBytes(split, SplitOpener.MAX_FETCH_BYTES);
  }

  @Override
  public void close() {
    pendingFetches.forEach(fetch -> fetch.cancel(false));
    pendingFetches.clear();
  }
}
