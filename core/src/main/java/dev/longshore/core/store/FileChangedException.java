package dev.longshore.core.store;

import java.io.IOException;

/** Thrown if a file is no longer the expected version. */
public final class FileChangedException extends IOException {
  private static final long serialVersionUID = 1L;

  public FileChangedException(Location file) {
    super(file + " has changed since it was discovered");
  }
}
