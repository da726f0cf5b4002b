package dev.longshore.table.load;

import dev.longshore.core.Futures;
import dev.longshore.format.TaskRunner;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs tasks in this process. All loads share its threads, which bounds their memory. */
public final class LocalTaskRunner implements TaskRunner {
  /** Covers a task's prefetched files, vectors and buffered row groups. */
  private static final long MIN_HEAP_PER_TASK = 192L << 20;

  private static final long MAX_WRITER_BYTES = 128L << 20;

  private static final int THREAD_COUNT =
      (int)
          Math.max(
              1,
              Math.min(
                  Runtime.getRuntime().availableProcessors(),
                  Runtime.getRuntime().maxMemory() / MIN_HEAP_PER_TASK));

  private static final Executor THREADS = Futures.createThreadPool("task", THREAD_COUNT);

  /** Returns the bytes that each task of this process may buffer. */
  static long getWriterMemoryBudget() {
    return Math.min(MAX_WRITER_BYTES, Runtime.getRuntime().maxMemory() / 4 / THREAD_COUNT);
  }

  @Override
  public int getParallelism() {
    return THREAD_COUNT;
  }

  @Override
  public <T, R> List<R> runTasks(List<T> inputs, Task<T, R> task) throws IOException {
    List<CompletableFuture<R>> results =
        inputs.stream().map(input -> Futures.supplyAsync(THREADS, () -> task.run(input))).toList();
    // Waits for every task, so that none still writes when the caller cleans up.
    Futures.awaitResult(CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
    return results.stream().map(CompletableFuture::join).toList();
  }
}
