package dev.longshore.core.batch;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.SourceFileException;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An error in the form that the checkpoint may store.
 *
 * @param errorClass an {@link ErrorCode}'s class, or else the exception's class name
 * @param file the full path of the file that caused it, or empty
 */
public record Failure(String errorClass, String message, String file) implements Serializable {
  private static final int MAX_MESSAGE_LENGTH = 4_000;
  private static final int MAX_CAUSE_DEPTH = 32;

  /** Keeps only Longshore's own messages, because those of a sink or a query may hold secrets. */
  public static Failure of(Throwable error, String file) {
    List<Throwable> chain =
        Stream.iterate(error, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSE_DEPTH)
            .toList();
    for (Throwable cause : chain) {
      if (cause instanceof CloudFilesException own) {
        String path = own instanceof SourceFileException e ? e.getFilePath() : file;
        return new Failure(own.errorClass(), truncateMessage(own), path);
      }
    }
    String className = chain.get(chain.size() - 1).getClass().getName();
    return new Failure(className, className + ". The driver's log has the message.", file);
  }

  /** For an error of a store, whose messages name a location and no secret. */
  public static Failure ofStoreError(IOException error) {
    return new Failure(error.getClass().getName(), truncateMessage(error), "");
  }

  private static String truncateMessage(Throwable error) {
    String message = String.valueOf(error.getMessage());
    return message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH));
  }
}
