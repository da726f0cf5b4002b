package dev.longshore.format.typed;

import org.jspecify.annotations.Nullable;

/** A file uses a feature that cannot be decoded. Unlike corruption, no option skips it. */
public final class UnsupportedContentException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The {@code reason} is a clause that names the column, if only one is affected. */
  public UnsupportedContentException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
