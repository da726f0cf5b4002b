package dev.longshore.core;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Runs I/O concurrently, and rethrows its failures to the caller unwrapped. */
public final class Futures {
  /** A supplier that may throw {@link IOException}. */
  @FunctionalInterface
  public interface IoSupplier<T> {
    T get() throws IOException;
  }

  /** A consumer that may throw {@link IOException}. */
  @FunctionalInterface
  public interface IoConsumer<T> {
    void accept(T item) throws IOException;
  }

  private Futures() {}

  /** A pool of daemon threads that end when idle. */
  public static ExecutorService createThreadPool(String name, int threadCount) {
    AtomicInteger count = new AtomicInteger();
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threadCount,
            threadCount,
            20,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "longshore-" + name + "-" + count.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static <T> CompletableFuture<T> supplyAsync(Executor executor, IoSupplier<T> supplier) {
    return CompletableFuture.supplyAsync(() -> callUnchecked(supplier), executor);
  }

  /** Applies the action to all items and waits. Never call it from a thread of that executor. */
  public static <T> void forEach(Executor executor, Collection<T> items, IoConsumer<T> action)
      throws IOException {
    List<CompletableFuture<T>> started = new ArrayList<>();
    for (T item : items) {
      started.add(
          supplyAsync(
              executor,
              () -> {
                action.accept(item);
                return item;
              }));
    }
    awaitResult(CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new)));
  }

  /** Returns consecutive sublists of at most {@code size} items. */
  public static <T> List<List<T>> partitionList(List<T> items, int size) {
    return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
        .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)))
        .toList();
  }

  public static <T> T awaitResult(CompletableFuture<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw toInterruptedIoException(e);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof UncheckedIOException io) {
        throw io.getCause();
      } else if (cause instanceof RuntimeException runtime) {
        throw runtime;
      } else if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof IOException io ? io : new IOException(cause);
    }
  }

  /** Returns whether the future is done within the timeout, and throws if it has failed. */
  public static boolean awaitCompletion(CompletableFuture<?> future, long millis)
      throws IOException {
    try {
      future.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      throw toInterruptedIoException(e);
    } catch (ExecutionException e) {
      awaitResult(future);
    }
    return true;
  }

  /** Returns the exception that Spark treats as a requested stop. */
  public static InterruptedIOException toInterruptedIoException(InterruptedException cause) {
    Thread.currentThread().interrupt();
    InterruptedIOException failure = new InterruptedIOException("Interrupted");
    failure.initCause(cause);
    return failure;
  }

  /** Calls the supplier for a caller that cannot declare {@link IOException}. */
  public static <T> T callUnchecked(IoSupplier<T> supplier) {
    try {
      return supplier.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
