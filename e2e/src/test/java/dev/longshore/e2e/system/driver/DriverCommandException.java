package dev.longshore.e2e.system.driver;

import java.io.PrintWriter;
import java.io.StringWriter;

/** An exception from a command, as text, because its classes may belong to another Spark. */
public final class DriverCommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message is the one that a user would see first, and the cause holds the stack trace. */
  DriverCommandException(Throwable failure) {
    super(
        failure.getClass().getName() + ": " + failure.getMessage(),
        new Exception(formatStackTrace(failure)));
  }

  private static String formatStackTrace(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
