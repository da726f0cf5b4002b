package dev.longshore.bench;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * One run of {@link ScaleSuite}'s stream: ENDPOINT SOURCE CHECKPOINT first|restart. Prints its
 * seconds.
 */
public final class SmallHeapDriver {
  private SmallHeapDriver() {}

  public static void main(String[] arguments) throws Exception {
    try (SparkSession spark = BenchmarkEnvironment.createSessionBuilder().getOrCreate()) {
      LoopbackS3.configureS3a(spark, arguments[0]);
      BenchmarkSource source =
          new BenchmarkSource(spark, "json", RecordShape.READING_SCHEMA, arguments[1], Map.of());
      Path checkpoint = Path.of(arguments[2]);
      // Spark's own first query loads thousands of classes, whatever its source.
      spark.range(1).collectAsList();
      if (arguments[3].equals("first")) {
        System.out.print(
            Timing.measureOnce(
                () -> Queries.commitWithoutReading(source.loadWithLongshore(), checkpoint)));
      } else {
        System.out.print(
            Timing.measureOnce(() -> {
              StreamingQuery query =
                  Queries.startQuery(
                      source.loadWithLongshore(), checkpoint, Trigger.ProcessingTime(0));
              Timing.waitUntil(() -> Queries.countInputRows(query) == 1);
            }));
        spark.streams().active()[0].stop();
      }
    }
  }
}
