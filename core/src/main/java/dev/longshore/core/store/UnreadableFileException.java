package dev.longshore.core.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Thrown if a file exists but no retry can read it: it is archived, or access is denied. */
public final class UnreadableFileException extends IOException {
  private static final long serialVersionUID = 1L;

  public UnreadableFileException(Location file, String reason, @Nullable Throwable cause) {
    super("Cannot read " + file + ": " + reason, cause);
  }
}
