package dev.longshore.spark.shim;

import dev.longshore.core.CloudFilesException;
import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkCloudFilesException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.jspecify.annotations.Nullable;

/** The streaming query on whose thread a source was created. */
public final class RunningQuery {
  private static final DynamicMethod GET_EXECUTION =
      DynamicMethod.ofMethod(
          SparkInternals.STREAMING_PACKAGE + "StreamingQueryWrapper", "streamingQuery");
  private static final DynamicMethod SET_FAILURE =
      DynamicMethod.ofMethod(
          SparkInternals.STREAMING_PACKAGE + "StreamExecution",
          "streamDeathCause_$eq",
          StreamingQueryException.class);

  private final SparkSession spark;
  private final @Nullable String id;

  public RunningQuery(SparkSession spark) {
    this.spark = spark;
    this.id = spark.sparkContext().getLocalProperty("sql.streaming.queryId");
  }

  /** Returns the query's name, or else its id, which is stable across restarts. */
  public String getName() {
    return findQuery().map(StreamingQuery::name).orElse(String.valueOf(id));
  }

  /**
   * If the query is failing, makes {@code cause} its cause and message, and attaches the original
   * exception as suppressed. Call it from the source's {@code stop}, which runs before listeners
   * and {@code awaitTermination} see the failure.
   *
   * <p>Sinks such as Delta wrap a task's exception in a generic write failure, and PySpark shows no
   * causes. A source has no supported way to set the query's exception, so this calls a protected
   * setter.
   */
  public void replaceFailureCause(CloudFilesException cause) {
    StreamingQuery query = findQuery().orElse(null);
    if (query == null || query.exception().isEmpty()) {
      return;
    }
    StreamingQueryException original = query.exception().get();
    StreamingQueryException replacement =
        new ClassifiedQueryException(original, SparkCloudFilesException.from(cause));
    replacement.addSuppressed(original);
    SET_FAILURE.invoke(GET_EXECUTION.invoke(query), replacement);
  }

  /**
   * Applies {@link #replaceFailureCause} to the outermost cause that has an error class, if any.
   */
  public void classifyFailure() {
    findQuery()
        .flatMap(query -> ScalaCollections.toOptional(query.exception()))
        .filter(failure -> !(failure instanceof ClassifiedQueryException))
        .flatMap(failure ->
            Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(CloudFilesException.class::isInstance)
                .map(CloudFilesException.class::cast)
                .findFirst())
        .ifPresent(this::replaceFailureCause);
  }

  private Optional<StreamingQuery> findQuery() {
    return Optional.ofNullable(id).map(queryId -> spark.streams().get(queryId));
  }
}
