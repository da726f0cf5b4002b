package dev.longshore.spark;

import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Restarts a query whenever it stops because its schema has evolved. Spark cannot change the schema
 * of a running query, so the start function must call {@code load()} itself each time:
 *
 * <pre>{@code
 * SchemaRestarts.run(() -> spark.readStream().format("cloudFiles")....load(source)
 *     .writeStream().option("mergeSchema", "true")....start(table));
 * }</pre>
 */
public final class SchemaRestarts {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaRestarts.class);

  /** A source evolves at most once per batch, so more restarts indicate a stale DataFrame. */
  private static final int MAX_RESTARTS_WITHOUT_PROGRESS = 10;

  /** Builds a query from {@code load()} onwards, and starts it. */
  @FunctionalInterface
  public interface Start {
    StreamingQuery start() throws TimeoutException;
  }

  private SchemaRestarts() {}

  /**
   * Starts the query and waits until it terminates or is stopped.
   *
   * @return the last run
   * @throws StreamingQueryException for any failure that a restart does not resolve
   */
  public static StreamingQuery run(Start start) throws StreamingQueryException, TimeoutException {
    int restartsWithoutProgress = 0;
    while (true) {
      StreamingQuery query = start.start();
      try {
        query.awaitTermination();
        return query;
      } catch (StreamingQueryException e) {
        restartsWithoutProgress = query.lastProgress() == null ? restartsWithoutProgress + 1 : 0;
        if (!isCuredByRestart(e) || restartsWithoutProgress > MAX_RESTARTS_WITHOUT_PROGRESS) {
          throw e;
        }
        LOG.info("Restarting query {} with the evolved schema", query.id());
      }
    }
  }

  /** Whether the query stopped only because its schema has evolved. */
  public static boolean isCuredByRestart(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(cause ->
            cause instanceof UnknownFieldException unknownFields && unknownFields.isRetryable());
  }
}
