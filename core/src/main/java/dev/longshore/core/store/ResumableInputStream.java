package dev.longshore.core.store;

import dev.failsafe.RetryPolicyBuilder;
import dev.longshore.core.Futures;
import dev.longshore.core.retry.RetryPolicies;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of an object, and reopens it at the current position when the response body
 * fails. A failed request is not retried here, because the store's client has already retried it.
 */
public final class ResumableInputStream extends InputStream {
  private static final int MAX_RETRIES = 7;
  private static final Duration INITIAL_DELAY = Duration.ofMillis(50);
  private static final Duration MAX_DELAY = Duration.ofSeconds(4);

  /** Draining up to this many bytes is cheaper than opening a new connection. */
  private static final long MAX_DRAINED_BYTES = 64 << 10;

  /** Issues ranged read requests for one object version. */
  @FunctionalInterface
  public interface RangeSource {
    /** Requests the same version on every call, and fails as {@link FileStore#openFile} does. */
    InputStream openAt(long position) throws IOException;

    /** Discards {@code response} without draining it. */
    default void abortResponse(InputStream response) throws IOException {
      response.close();
    }

    /** Returns a new policy for consecutive failures of the response body. */
    default RetryPolicyBuilder<Object> createRetryPolicy() {
      return RetryPolicies.createBackoff(MAX_RETRIES, INITIAL_DELAY, MAX_DELAY)
          .handle(IOException.class, UncheckedIOException.class);
    }
  }

  private final Location location;
  private final long size;
  private final RangeSource source;
  private long position;
  private @Nullable InputStream response;
  private boolean closed;

  /** Sends the first request, even for an empty object, since that verifies its version. */
  public ResumableInputStream(Location location, long size, long offset, RangeSource source)
      throws IOException {
    this.location = location;
    this.size = size;
    this.source = source;
    this.position = offset;
    this.response = offset == 0 || offset < size ? source.openAt(offset) : null;
  }

  @Override
  public int read() throws IOException {
    byte[] buffer = new byte[1];
    return read(buffer, 0, 1) < 0 ? -1 : buffer[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (closed) {
      throw new IOException("The input stream of " + location + " is closed");
    }
    if (length == 0 || position >= size) {
      return length == 0 ? 0 : -1;
    }
    InputStream current = openResponse();
    try {
      return readResponse(current, buffer, offset, length);
    } catch (IOException | RuntimeException e) {
      return new RetriedRead(e, buffer, offset, length).runAttempts();
    }
  }

  private InputStream openResponse() throws IOException {
    if (response == null) {
      response = source.openAt(position);
    }
    return response;
  }

  private int readResponse(InputStream current, byte[] buffer, int offset, int length)
      throws IOException {
    try {
      int count = current.read(buffer, offset, length);
      if (count < 0) {
        throw new EOFException("the response ended at byte " + position + " of " + size);
      }
      position += count;
      return count;
    } catch (IOException | RuntimeException e) {
      abortResponse();
      throw e;
    }
  }

  private void abortResponse() {
    try {
      if (response != null) {
        source.abortResponse(response);
      }
    } catch (IOException | RuntimeException ignored) {
      // The connection is discarded either way.
    }
    response = null;
  }

  @Override
  public void close() {
    closed = true;
    try {
      if (response != null && size - position <= MAX_DRAINED_BYTES) {
        response.close();
        response = null;
      }
    } catch (IOException | RuntimeException ignored) {
      // Every byte that the caller requested has been delivered.
    }
    abortResponse();
  }

  /** The retries of one failed read. Created on failure only, so a normal read costs nothing. */
  private final class RetriedRead {
    private final byte[] buffer;
    private final int offset;
    private final int length;
    private @Nullable Exception firstFailure;
    private boolean isOpening;

    RetriedRead(Exception firstFailure, byte[] buffer, int offset, int length) {
      this.firstFailure = firstFailure;
      this.buffer = buffer;
      this.offset = offset;
      this.length = length;
    }

    int runAttempts() throws IOException {
      try {
        return RetryPolicies.callWithRetries(
            source.createRetryPolicy().abortIf((result, failure) -> isOpening).build(),
            this::runAttempt);
      } catch (IOException | RuntimeException e) {
        if (isOpening) {
          throw e;
        } else if (Thread.currentThread().isInterrupted()) {
          throw Futures.toInterruptedIoException(new InterruptedException(e.toString()));
        }
        // Always wrapped: Spark treats a SocketTimeoutException as a requested stop.
        throw new IOException("Cannot read %s: %s".formatted(location, e), e);
      }
    }

    /** The first attempt rethrows the original failure, so that the policy classifies it too. */
    private int runAttempt() throws IOException {
      Exception failure = firstFailure;
      firstFailure = null;
      if (failure instanceof IOException checked) {
        throw checked;
      } else if (failure instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      isOpening = true;
      InputStream current = openResponse();
      isOpening = false;
      return readResponse(current, buffer, offset, length);
    }
  }
}
