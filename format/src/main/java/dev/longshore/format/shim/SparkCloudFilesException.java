package dev.longshore.format.shim;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkThrowable;
import org.jspecify.annotations.Nullable;

/**
 * A {@link CloudFilesException} whose error class Spark can see. Spark reports it without a "Job
 * aborted" wrapper, and PySpark returns the class from {@code getCondition()}.
 */
public class SparkCloudFilesException extends CloudFilesException implements SparkThrowable {
  private static final long serialVersionUID = 1L;

  protected SparkCloudFilesException(CloudFilesException original) {
    super(original);
  }

  public static SparkCloudFilesException from(CloudFilesException error) {
    return error instanceof SparkCloudFilesException converted
        ? converted
        : new SparkCloudFilesException(error);
  }

  /** Runs code that Spark or a user calls directly, and converts the error that it throws. */
  public static <T> T callConvertingError(Supplier<T> call) {
    try {
      return call.get();
    } catch (CloudFilesException e) {
      throw from(e);
    } catch (UncheckedIOException e) {
      throw Thread.currentThread().isInterrupted()
          ? e
          : from(
              new CloudFilesException(
                  ErrorCode.CF_STORE_REQUEST_FAILED,
                  "%s. Check the path, the credentials and the connection.".formatted(e.getCause()),
                  e.getCause()));
    }
  }

  @Override
  public String getCondition() {
    return errorClass();
  }

  /** The name of {@link #getCondition} on Spark 3.5. */
  @Override
  @SuppressWarnings("deprecation")
  public String getErrorClass() {
    return errorClass();
  }

  @Override
  public @Nullable String getSqlState() {
    return null;
  }

  /**
   * PySpark's {@code getMessage()} formats these with the template that Spark has for the class.
   */
  @Override
  public Map<String, String> getMessageParameters() {
    ErrorTemplates.registerTemplates();
    return Map.of(ErrorTemplates.PARAMETER, getDetail());
  }
}
