package dev.longshore.bench;

import dev.longshore.bench.BenchmarkComparison.Measurement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Times Excel and zipped CSV, which Spark's file source cannot read, beside native readers. */
final class InputsSuite {
  private static final String SCHEMA =
      "id BIGINT, customer STRING, status STRING, amount DOUBLE, quantity INT, day DATE";

  private final BenchmarkEnvironment environment;

  InputsSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    Map<String, String> excelOptions = Map.of("headerRows", "1");
    compareWithPeer("excel", "excel", excelOptions, 1, 200_000, "calamine");
    compareWithPeer("excel", "excel", excelOptions, 20, 25_000, "calamine");
    compareWithPeer("zip", "csv", Map.of("header", "true"), 16, 400_000, "zipfile and pyarrow");
  }

  private void compareWithPeer(
      String kind,
      String format,
      Map<String, String> options,
      int fileCount,
      int fullRowCount,
      String peer)
      throws Exception {
    int rowCount = environment.scaleCount(fullRowCount);
    Path directory = Files.createDirectories(environment.newDirectoryPath());
    String[] peerResult =
        environment
            .runProcess(
                List.of(
                    BenchmarkEnvironment.ROOT.resolve(".tools/pydata/bin/python").toString(),
                    BenchmarkEnvironment.ROOT
                        .resolve("bench/src/main/python/inputs_peer.py")
                        .toString(),
                    kind,
                    directory.toString(),
                    String.valueOf(fileCount),
                    String.valueOf(rowCount)))
            .strip()
            .split(" ", -1);
    BenchmarkSource source =
        new BenchmarkSource(environment.spark, format, SCHEMA, directory.toString(), options);
    Measurement longshore =
        BenchmarkComparison.measureSource(
            environment, source::loadWithLongshore, source.getColumnNames());
    Timing.checkState(
        longshore.digest().rowCount() == Long.parseLong(peerResult[0]), peer + " read other rows");
    environment.report.printTimes(
        "%s, %d × %,d rows, beside %s"
            .formatted(kind.equals("zip") ? "Zipped CSV" : "Excel", fileCount, rowCount, peer),
        longshore.seconds(),
        Double.parseDouble(peerResult[1]),
        0);
  }
}
