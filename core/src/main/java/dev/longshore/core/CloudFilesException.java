package dev.longshore.core;

import org.jspecify.annotations.Nullable;

/**
 * A failure that the user can act on. The message starts with the error class in brackets, and then
 * states what failed, where, and the remedy.
 *
 * <p>PySpark converts only a few Java types to its own exceptions, and the superclass is one of
 * them.
 */
public class CloudFilesException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode errorCode;
  private final String detail;

  public CloudFilesException(ErrorCode errorCode, String detail) {
    this(errorCode, detail, null);
  }

  public CloudFilesException(ErrorCode errorCode, String detail, @Nullable Throwable cause) {
    super("[" + errorCode.getErrorClass() + "] " + detail, cause);
    this.errorCode = errorCode;
    this.detail = detail;
  }

  /** Copies the error class, message, cause and stack trace of {@code original}. */
  protected CloudFilesException(CloudFilesException original) {
    this(original.errorCode, original.detail, original.getCause());
    setStackTrace(original.getStackTrace());
    for (Throwable suppressed : original.getSuppressed()) {
      addSuppressed(suppressed);
    }
  }

  /** Returns a copy with the same error class and message, and no cause. */
  public CloudFilesException withoutCause() {
    return new CloudFilesException(errorCode, detail);
  }

  public String errorClass() {
    return errorCode.getErrorClass();
  }

  /** Returns the message without its error class. */
  public String getDetail() {
    return detail;
  }
}
