package dev.longshore.table.commit;

import dev.longshore.core.Futures;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A table whose commit succeeds only if no other commit followed the version that it read. */
public abstract class OptimisticTable implements Table {
  private static final int MAX_ATTEMPTS = 200;
  private static final int MAX_BACKOFF_MILLIS = 500;

  /** The content of one commit. */
  public record Batch(
      String queryId, long batchId, List<DataFile> added, List<FileRewrite> rewrites) {
    /** Throws unless each file to remove is among {@code liveFiles}, with the same deletes. */
    public void checkOriginalsAreLive(Table table, List<TableFile> liveFiles) {
      Set<TableFile> remaining = new HashSet<>(liveFiles);
      for (FileRewrite rewrite : rewrites) {
        if (!remaining.remove(rewrite.original())) {
          throw new CommitConflictException(
              table.getLocation(), "removed rows from " + rewrite.original().location());
        }
      }
    }
  }

  /**
   * Commits on top of the version that the last {@link #findLastBatchId} read.
   *
   * @return false if another commit followed that version
   */
  protected abstract boolean tryCommit(PreparedWrite write, Batch batch) throws IOException;

  @Override
  public final boolean commitBatch(
      PreparedWrite write,
      String queryId,
      long batchId,
      List<DataFile> added,
      List<FileRewrite> rewrites)
      throws IOException {
    Batch batch = new Batch(queryId, batchId, added, rewrites);
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      if (findLastBatchId(queryId).orElse(-1) >= batchId) {
        return false;
      } else if (tryCommit(write, batch)) {
        return true;
      }
      try {
        int maxDelayMillis = Math.min(10 * attempt, MAX_BACKOFF_MILLIS);
        Thread.sleep(ThreadLocalRandom.current().nextInt(maxDelayMillis));
      } catch (InterruptedException e) {
        throw Futures.toInterruptedIoException(e);
      }
    }
    throw new CommitConflictException(
        getLocation(), "committed first in each of %d attempts".formatted(MAX_ATTEMPTS));
  }
}
