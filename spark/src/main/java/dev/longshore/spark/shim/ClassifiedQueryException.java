package dev.longshore.spark.shim;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkCloudFilesException;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** A query's failure with the error class of its cause, because PySpark does not expose causes. */
final class ClassifiedQueryException extends StreamingQueryException {
  private static final long serialVersionUID = 1L;

  private final SparkCloudFilesException error;

  ClassifiedQueryException(StreamingQueryException original, SparkCloudFilesException error) {
    super(
        "",
        error,
        original.startOffset(),
        original.endOffset(),
        "STREAM_FAILED",
        ScalaCollections.toScalaMap(createParameters(original, error.toString())));
    this.error = error;
  }

  private static Map<String, String> createParameters(
      StreamingQueryException original, String message) {
    Map<String, String> parameters =
        new HashMap<>(
            original instanceof ClassifiedQueryException classified
                ? classified.getQueryParameters()
                : original.getMessageParameters());
    parameters.put("message", message);
    return parameters;
  }

  private Map<String, String> getQueryParameters() {
    return super.getMessageParameters();
  }

  @Override
  public String getCondition() {
    return error.errorClass();
  }

  /** The name of {@link #getCondition} on Spark 3.5. */
  @Override
  @SuppressWarnings("deprecation")
  public String getErrorClass() {
    return error.errorClass();
  }

  @Override
  public Map<String, String> getMessageParameters() {
    return error.getMessageParameters();
  }
}
