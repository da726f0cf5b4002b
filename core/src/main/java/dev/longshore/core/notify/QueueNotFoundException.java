package dev.longshore.core.notify;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Thrown if the queue or subscription does not exist. */
public final class QueueNotFoundException extends IOException {
  private static final long serialVersionUID = 1L;

  public QueueNotFoundException(String queue, @Nullable Throwable cause) {
    super("The queue " + queue + " does not exist", cause);
  }
}
