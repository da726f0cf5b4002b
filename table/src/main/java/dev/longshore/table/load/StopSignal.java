package dev.longshore.table.load;

import dev.longshore.core.Futures;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop a load. It interrupts only a wait for files, never a commit. */
public final class StopSignal {
  private volatile boolean isStopped;
  private @Nullable Thread waitingThread;

  public synchronized void requestStop() {
    isStopped = true;
    if (waitingThread != null) {
      waitingThread.interrupt();
    }
  }

  public boolean isStopped() {
    return isStopped;
  }

  /** Returns the result of {@code call}, or empty if a stop is requested before it returns. */
  public <T> Optional<T> callInterruptibly(Futures.IoSupplier<Optional<T>> call)
      throws IOException {
    setWaitingThread(Thread.currentThread());
    try {
      return isStopped ? Optional.empty() : call.get();
    } catch (IOException | RuntimeException e) {
      if (isStopped) {
        return Optional.empty();
      }
      throw e;
    } finally {
      setWaitingThread(null);
      if (isStopped) {
        Thread.interrupted();
      }
    }
  }

  private synchronized void setWaitingThread(@Nullable Thread thread) {
    waitingThread = thread;
  }
}
