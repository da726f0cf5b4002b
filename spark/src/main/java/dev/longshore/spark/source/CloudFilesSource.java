package dev.longshore.spark.source;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamOffset;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.shim.RunningQuery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadAllAvailable;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReportsSourceMetrics;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link StreamRun} to Spark's V1 streaming source. */
public final class CloudFilesSource
    implements Source, SupportsTriggerAvailableNow, ReportsSourceMetrics {
  private final ResolvedSource resolvedSource;
  private final Location sourceDirectory;
  private volatile @Nullable StreamRun run;

  /** Spark passes a different limit only for {@code Trigger.Once}. */
  private record SourceDefinedLimit() implements ReadLimit {}

  /** Opens nothing yet: if another source of the query fails to build, Spark stops none. */
  public CloudFilesSource(ResolvedSource resolvedSource, String sourceDirectory) {
    this.resolvedSource = resolvedSource;
    this.sourceDirectory = Location.parse(sourceDirectory).toDirectory();
  }

  private StreamRun getOrStartRun() {
    StreamRun current = run;
    if (current == null) {
      current = Futures.callUnchecked(() -> new StreamRun(resolvedSource, sourceDirectory));
      run = current;
    }
    return current;
  }

  @Override
  public StructType schema() {
    return resolvedSource.scanContext().schema().getFullSchema();
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    getOrStartRun().enableAvailableNow();
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return new SourceDefinedLimit();
  }

  @Override
  public @Nullable Offset latestOffset(@Nullable Offset start, ReadLimit limit) {
    StreamOffset after = start == null ? null : LedgerOffset.parse(start);
    return Futures.callUnchecked(
            () -> getOrStartRun().findBatchEnd(after, limit instanceof ReadAllAvailable))
        .map(LedgerOffset::new)
        .orElse(null);
  }

  @Override
  public scala.Option<org.apache.spark.sql.execution.streaming.Offset> getOffset() {
    throw new UnsupportedOperationException("Spark calls latestOffset instead");
  }

  @Override
  public Dataset<Row> getBatch(
      scala.Option<org.apache.spark.sql.execution.streaming.Offset> start,
      org.apache.spark.sql.execution.streaming.Offset end) {
    StreamOffset after = ScalaCollections.toOptional(start).map(LedgerOffset::parse).orElse(null);
    return getOrStartRun().getBatch(after, LedgerOffset.parse(end));
  }

  @Override
  public Map<String, String> metrics(Optional<Offset> consumed) {
    Map<String, String> metrics = new TreeMap<>();
    StreamRun current = run;
    if (current != null) {
      Futures.callUnchecked(current::finishTrigger)
          .forEach((name, value) -> metrics.put(name, value.toString()));
    }
    return metrics;
  }

  @Override
  public void stop() {
    StreamRun current = run;
    try {
      if (current != null) {
        current.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      new RunningQuery(resolvedSource.config().spark()).classifyFailure();
    }
  }

  @Override
  public String toString() {
    return "CloudFilesSource[" + resolvedSource.config().getLoadPath() + "]";
  }
}
