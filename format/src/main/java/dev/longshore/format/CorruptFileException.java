package dev.longshore.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file's content cannot be read as its format. {@code ignoreCorruptFiles} skips such a file. */
public final class CorruptFileException extends IOException {
  private static final long serialVersionUID = 1L;

  public CorruptFileException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
