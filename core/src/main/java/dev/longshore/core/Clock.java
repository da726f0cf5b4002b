package dev.longshore.core;

import java.io.InterruptedIOException;

/** Time and sleeping, injected so that tests and simulations can control both. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long getMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public void sleep(long millis) throws InterruptedIOException {
          try {
            Thread.sleep(Math.max(0, millis));
          } catch (InterruptedException e) {
            throw Futures.toInterruptedIoException(e);
          }
        }
      };

  /** Milliseconds since the epoch. */
  long getMillis();

  /** Returns immediately if {@code millis} is zero or negative. */
  void sleep(long millis) throws InterruptedIOException;
}
