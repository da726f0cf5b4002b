package dev.longshore.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** Ten million files on a driver with 1 GB of heap: the checkpoint's size, and restarts. */
final class ScaleSuite {
  private final BenchmarkEnvironment environment;

  ScaleSuite(BenchmarkEnvironment environment) {
    this.environment = environment;
  }

  void run() throws Exception {
    int count = environment.scaleCount(10_000_000);
    String workload = "%,d objects on a 1 GB heap: ".formatted(count);
    Path checkpoint = environment.newDirectoryPath();
    Path index = environment.newDirectoryPath();
    try (LoopbackS3 s3 = new LoopbackS3(environment.spark)) {
      InMemoryBucket bucket = s3.createBucket(0);
      IntStream.range(0, count)
          .forEach(id -> bucket.putObject("in/" + InputGenerator.formatHourlyName(id), id));
      double firstRunSeconds = runDriver(s3, bucket, checkpoint, index, "first");
      long committedCount =
          environment.queryFileState(checkpoint).where("commit_time IS NOT NULL").count();
      double bytes = (double) FileUtils.sizeOfDirectory(checkpoint.toFile()) / count;
      Timing.checkState(
          committedCount == count && bytes <= 64,
          "%d files take %f bytes each".formatted(committedCount, bytes));
      environment.report.printMetric(
          workload + "listed and committed", Report.formatTime(firstRunSeconds), "", "", true);
      environment.report.printMetric(
          workload + "checkpoint bytes a file", Report.formatNumber(bytes), "", "at most 64", true);
      environment.report.printMetric(
          workload + "local index bytes a file",
          Report.formatNumber((double) FileUtils.sizeOfDirectory(index.toFile()) / count),
          "",
          "",
          true);

      bucket.putObject("in/" + InputGenerator.formatHourlyName(count), count);
      double warmSeconds = runDriver(s3, bucket, checkpoint, index, "restart");
      environment.report.printMetric(
          workload + "restart to first new row",
          Report.formatTime(warmSeconds),
          "",
          "under 10 s",
          warmSeconds < 10);
      bucket.putObject("in/" + InputGenerator.formatHourlyName(count + 1), count + 1);
      double coldSeconds =
          runDriver(s3, bucket, checkpoint, environment.newDirectoryPath(), "restart");
      environment.report.printMetric(
          workload + "the same with no local index",
          Report.formatTime(coldSeconds),
          "",
          "under 60 s",
          coldSeconds < 60);
    }
  }

  private double runDriver(
      LoopbackS3 s3, InMemoryBucket bucket, Path checkpoint, Path index, String run)
      throws Exception {
    List<String> flags =
        List.of("-Xmx1g", "-XX:+ExitOnOutOfMemoryError", "-Dspark.longshore.indexDir=" + index);
    return Double.parseDouble(
        environment.runProcess(
            BenchmarkEnvironment.buildJavaCommand(
                flags,
                SmallHeapDriver.class,
                s3.getEndpoint(),
                bucket.getPath(),
                checkpoint.toString(),
                run)));
  }
}
