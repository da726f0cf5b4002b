package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.SqlText.quoteString;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;

/** Raises errors from generated SQL, and finds them in the exception of a job or a query. */
final class RowErrors {
  private static final List<ErrorCode> RAISED_CODES =
      List.of(ErrorCode.CF_SQL_VALUE_NOT_CONVERTIBLE, ErrorCode.CF_SQL_CONSTRAINT_VIOLATED);

  private RowErrors() {}

  /** Returns an expression that fails with the concatenation of the {@code messageSql} values. */
  static String toRaiseSql(ErrorCode code, String... messageSql) {
    return "raise_error(concat_ws('', %s, %s))"
        .formatted(quoteString(getPrefix(code)), String.join(", ", messageSql));
  }

  /** Replaces Spark's wrappers with the error of a reader or of {@link #toRaiseSql}. */
  static <T> T callUnwrapped(Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw RowErrors.<RuntimeException>throwUnchecked(
          findCause(e).isPresent() ? findCause(e).get() : e);
    }
  }

  /** Spark's callers expect its checked exceptions undeclared. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <E extends Exception> E throwUnchecked(Exception failure) throws E {
    throw (E) failure;
  }

  private static Optional<CloudFilesException> findCause(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .flatMap(cause ->
            cause instanceof CloudFilesException error ? Stream.of(error) : parseRaisedError(cause))
        .findFirst();
  }

  private static Stream<CloudFilesException> parseRaisedError(Throwable cause) {
    // Spark 3.5 throws a plain exception, and later releases add an error class of their own.
    String message =
        cause instanceof SparkThrowable error
            ? error.getMessageParameters().getOrDefault("errorMessage", "")
            : String.valueOf(cause.getMessage());
    return RAISED_CODES.stream()
        .filter(code -> message.startsWith(getPrefix(code)))
        .map(code -> new CloudFilesException(code, message.substring(getPrefix(code).length())));
  }

  private static String getPrefix(ErrorCode code) {
    return "[" + code.getErrorClass() + "] ";
  }
}
