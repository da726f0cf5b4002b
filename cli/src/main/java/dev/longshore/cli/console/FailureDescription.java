package dev.longshore.cli.console;

import dev.longshore.core.CloudFilesException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Summarizes an exception and its causes in one line. */
public final class FailureDescription {
  private static final int MAX_CAUSES = 50;

  private final List<Throwable> causes;

  public FailureDescription(Throwable thrown) {
    causes =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
  }

  /** Returns whether a cause is a Longshore error, whose message includes the remedy. */
  public boolean isUserError() {
    return causes.stream().anyMatch(FailureDescription::isUserFacing);
  }

  public String getMessage() {
    return causes.stream()
        .filter(FailureDescription::isUserFacing)
        .findFirst()
        .map(cause -> String.valueOf(cause.getMessage()).replace("\n", " "))
        .orElseGet(this::describeRootCause);
  }

  private static boolean isUserFacing(Throwable cause) {
    // Matched by name, so that commands without a Spark session do not load Spark classes.
    return cause instanceof CommandException
        || cause instanceof CloudFilesException
        || cause.getClass().getSimpleName().equals("UnknownFieldException");
  }

  /** Uses the outermost {@link IOException}, which has the path, or else the root cause. */
  private String describeRootCause() {
    Throwable cause =
        causes.stream()
            .filter(IOException.class::isInstance)
            .findFirst()
            .orElse(causes.get(causes.size() - 1));
    String message =
        Objects.toString(cause.getMessage(), "")
            .strip()
            .lines()
            .findFirst()
            .orElse(cause.toString());
    if (cause instanceof OutOfMemoryError) {
      return "Out of memory (%s). Increase the heap size, as with LONGSHORE_JAVA_OPTS=-Xmx8g."
          .formatted(message);
    } else if (cause instanceof ClassNotFoundException) {
      return "The class %s is missing from the class path.".formatted(message);
    } else if (cause instanceof AccessDeniedException) {
      return "Permission denied: " + message;
    }
    return cause instanceof NoSuchFileException ? "No such file or directory: " + message : message;
  }
}
