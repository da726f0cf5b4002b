package dev.longshore.e2e.system.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.DataTypes;

/** Commands that are independent of a streaming job. */
public final class DriverCommands {
  private DriverCommands() {}

  /** The statement's rows as JSON. */
  public static DriverCommand<List<String>> runSql(String statement) {
    return spark -> List.copyOf(spark.sql(statement).toJSON().collectAsList());
  }

  /** The query's first column as text. */
  public static DriverCommand<List<String>> selectFirstColumn(String query) {
    return spark ->
        spark.sql(query).collectAsList().stream().map(row -> String.valueOf(row.get(0))).toList();
  }

  public static DriverCommand<Long> countInBatch(String path, Map<String, String> options) {
    return spark -> spark.read().format("cloudFiles").options(options).load(path).count();
  }

  /**
   * Waits for the active queries to process all data. Returns whether {@code queries} are active.
   */
  public static DriverCommand<Boolean> processAllAvailable(int queries) {
    return spark -> {
      StreamingQuery[] active = spark.streams().active();
      Arrays.stream(active).forEach(StreamingQuery::processAllAvailable);
      return active.length == queries;
    };
  }

  public static DriverCommand<Integer> stopQueries() {
    return spark -> {
      StreamingQuery[] active = spark.streams().active();
      for (StreamingQuery query : active) {
        query.stop();
      }
      return active.length;
    };
  }

  /** Returns the stream's plan in every explain mode, and the plans of the active queries. */
  public static DriverCommand<String> explainPlans(StreamFactory rows) {
    return spark -> {
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      try (PrintStream capture = new PrintStream(printed, true, UTF_8)) {
        scala.Console.withOut(
            capture,
            () -> {
              List.of("extended", "formatted", "cost").forEach(rows.loadStream(spark)::explain);
              Arrays.stream(spark.streams().active()).forEach(query -> query.explain(true));
              return null;
            });
      }
      return printed.toString(UTF_8);
    };
  }

  public static DriverCommand<String> getUiAddress() {
    return spark -> spark.sparkContext().uiWebUrl().get();
  }

  public static DriverCommand<Integer> countExecutors() {
    // The driver is counted among them.
    return spark -> spark.sparkContext().statusTracker().getExecutorInfos().length - 1;
  }

  public static DriverCommand<Integer> countThreads() {
    return spark -> ManagementFactory.getThreadMXBean().getThreadCount();
  }

  public static DriverCommand<Long> measureLiveHeapBytes() {
    return spark -> {
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    };
  }

  /**
   * Defines {@code block_once(file)}, which returns true. The first task to call it links that file
   * to its process id, and then blocks until it is killed.
   */
  public static DriverCommand<String> registerBlockingFunction() {
    UDF1<String, Boolean> blockOnce =
        file -> {
          try {
            Path pid = Path.of(Long.toString(ProcessHandle.current().pid()));
            Files.createSymbolicLink(Path.of(file), pid);
          } catch (FileAlreadyExistsException alreadyBlocked) {
            return true;
          }
          new CountDownLatch(1).await();
          return true;
        };
    return spark -> {
      spark.udf().register("block_once", blockOnce, DataTypes.BooleanType);
      return "block_once";
    };
  }
}
