package dev.longshore.cli.ingest;

import dev.longshore.table.load.StopSignal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;

/** On SIGINT or SIGTERM, stops the load and delays the other hooks until this is closed. */
public final class ShutdownHook implements AutoCloseable {
  /** Higher priorities run first; Spark's hook has priority 40, and Hadoop's file systems 10. */
  private static final int HOOK_PRIORITY = 100;

  private static final int TIMEOUT_SECONDS = 60;

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Runnable hook;

  public ShutdownHook(StopSignal stopSignal) {
    hook =
        () -> {
          stopSignal.requestStop();
          closed.join();
        };
    ShutdownHookManager.get()
        .addShutdownHook(hook, HOOK_PRIORITY, TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    closed.complete(true);
    if (!ShutdownHookManager.get().isShutdownInProgress()) {
      ShutdownHookManager.get().removeShutdownHook(hook);
    }
  }
}
