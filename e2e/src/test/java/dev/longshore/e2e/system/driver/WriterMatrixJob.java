package dev.longshore.e2e.system.driver;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Reads each suite that {@code writer_matrix.py} wrote to DIR/in, and writes it to DIR/out. */
public final class WriterMatrixJob {
  private WriterMatrixJob() {}

  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    try (SparkSession spark =
            SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.log.level", "WARN")
                .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .config("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
                .getOrCreate();
        DirectoryStream<Path> suites = Files.newDirectoryStream(root.resolve("in"))) {
      for (Path suite : suites) {
        String name = suite.getFileName().toString();
        spark
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", name.substring(name.indexOf('.') + 1))
            .load(suite.toString())
            .selectExpr("*", "_metadata.file_name AS file")
            .write()
            .mode("overwrite")
            .parquet(root.resolve("out").resolve(name).toString());
      }
    }
  }
}
