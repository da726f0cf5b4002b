package dev.longshore.core.store;

import dev.longshore.core.Futures;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Implements {@link FileStore#deleteIfUnchanged} for a store that needs one request per file. */
public final class ParallelDeleter {
  private static final Executor POOL = Futures.createThreadPool("delete", 32);

  /** The store's conditional delete of one file version. */
  @FunctionalInterface
  public interface ConditionalDelete {
    RemovalResult deleteFile(FileInfo file) throws IOException;
  }

  private ParallelDeleter() {}

  /** Deletes in parallel. A failure becomes that file's result and does not affect the others. */
  public static List<RemovalResult> deleteFiles(List<FileInfo> files, ConditionalDelete deleter)
      throws IOException {
    List<CompletableFuture<RemovalResult>> futures =
        files.stream()
            .map(file -> Futures.supplyAsync(POOL, () -> tryDelete(file, deleter)))
            .toList();
    try {
      List<RemovalResult> results = new ArrayList<>();
      for (CompletableFuture<RemovalResult> removal : futures) {
        results.add(Futures.awaitResult(removal));
      }
      return results;
    } finally {
      // After an interrupt, deletes that have not started must not start.
      futures.forEach(removal -> removal.cancel(false));
    }
  }

  private static RemovalResult tryDelete(FileInfo file, ConditionalDelete deleter) {
    try {
      return deleter.deleteFile(file);
    } catch (FileNotFoundException e) {
      return RemovalResult.ABSENT;
    } catch (FileChangedException e) {
      return RemovalResult.CHANGED;
    } catch (IOException e) {
      return RemovalResult.ofFailure(String.valueOf(e.getMessage()));
    }
  }
}
