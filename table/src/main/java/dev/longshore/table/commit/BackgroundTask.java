package dev.longshore.table.commit;

import dev.longshore.core.Futures;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a table's maintenance off the commit path, one run at a time. A failure is only logged. */
public final class BackgroundTask {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundTask.class);

  /** One run of the task. */
  @FunctionalInterface
  public interface Action {
    void run() throws IOException;
  }

  private final String description;
  private final Executor executor = Futures.createThreadPool("table-maintenance", 1);
  private CompletableFuture<?> lastRun = CompletableFuture.completedFuture(null);

  /**
   * @param description a verb phrase
   */
  public BackgroundTask(String description) {
    this.description = description;
  }

  public boolean isRunning() {
    return !lastRun.isDone();
  }

  /** Starts {@code action}, unless an earlier one is still running. */
  public void startIfIdle(Action action) {
    if (!isRunning()) {
      lastRun = CompletableFuture.runAsync(() -> runLogged(action), executor);
    }
  }

  private void runLogged(Action action) {
    try {
      action.run();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot {}; a later commit will retry: {}", description, e.toString());
    }
  }

  public void awaitCompletion() throws IOException {
    Futures.awaitResult(lastRun);
  }
}
