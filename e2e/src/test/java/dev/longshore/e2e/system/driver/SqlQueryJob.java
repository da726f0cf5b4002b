package dev.longshore.e2e.system.driver;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Prints the rows of queries. Arguments: a scratch directory, then batch or streaming queries. */
public final class SqlQueryJob {
  private SqlQueryJob() {}

  public static void main(String[] arguments) throws Exception {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "OFF")
            .config("spark.sql.warehouse.dir", arguments[0] + "/warehouse")
            .config("spark.sql.streaming.checkpointLocation", arguments[0] + "/checkpoints")
            .getOrCreate();
    for (int index = 1; index < arguments.length; index++) {
      Dataset<Row> rows = spark.sql(arguments[index]);
      if (rows.isStreaming()) {
        rows.writeStream()
            .format("memory")
            .queryName("query" + index)
            .trigger(Trigger.AvailableNow())
            .start()
            .awaitTermination();
        rows = spark.table("query" + index);
      }
      for (Row row : rows.collectAsList()) {
        System.out.println("RESULT " + row.mkString("|"));
      }
    }
    spark.stop();
  }
}
