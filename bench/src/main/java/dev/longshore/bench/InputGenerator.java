package dev.longshore.bench;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generates the seeded input files, and caches them for later runs. */
final class InputGenerator {
  private static final int FILES_PER_HOUR = 57;
  private static final LocalDateTime FIRST_HOUR = LocalDateTime.of(2026, 1, 1, 0, 0);

  private final SparkSession spark;
  private final Path cacheDirectory;

  /** Writes files into a new directory. */
  @FunctionalInterface
  private interface DirectoryWriter {
    void writeFiles(Path directory) throws IOException;
  }

  InputGenerator(SparkSession spark, Path cacheDirectory) {
    this.spark = spark;
    this.cacheDirectory = cacheDirectory;
  }

  /** One JSON record per file, in hourly directories: 500,000 files span a year. */
  BenchmarkSource generateHourlyFiles(int count) throws IOException {
    return generateHourlyFiles("hourly-" + count, count, FILES_PER_HOUR);
  }

  /** Like {@link #generateHourlyFiles(int)}, with one file in each directory. */
  BenchmarkSource generateHourlyDirectories(int count) throws IOException {
    return generateHourlyFiles("directories-" + count, count, 1);
  }

  private BenchmarkSource generateHourlyFiles(String name, int count, int filesPerHour)
      throws IOException {
    Path inputDirectory =
        getOrCreateDirectory(
            name,
            directory -> {
              for (int i = 0; i < count; i++) {
                Path file = directory.resolve(formatHourlyName(i, filesPerHour));
                Files.createDirectories(file.getParent());
                Files.writeString(file, formatReading(i));
              }
            });
    return createReadingSource(inputDirectory.toString())
        .withSchema(RecordShape.READING_SCHEMA + ", year INT, month INT, day INT, hour INT");
  }

  BenchmarkSource createReadingSource(String path) {
    return new BenchmarkSource(spark, "json", RecordShape.READING_SCHEMA, path, Map.of());
  }

  static String formatHourlyName(int index) {
    return formatHourlyName(index, FILES_PER_HOUR);
  }

  static String formatHourlyName(int index, int filesPerHour) {
    return "year=%tY/month=%<tm/day=%<td/hour=%<tH/part-%07d.json"
        .formatted(FIRST_HOUR.plusHours(index / filesPerHour), index);
  }

  static String formatReading(int id) {
    SplittableRandom random = new SplittableRandom(id);
    return "{\"id\":"
        + id
        + ",\"device\":\"d-"
        + random.nextInt(5000)
        + "\",\"value\":"
        + random.nextInt(100_000) / 100.0
        + "}\n";
  }

  /** Writes {@code rows} records with Spark, divided evenly among {@code files} files. */
  BenchmarkSource generateFiles(
      RecordShape records, int rows, int files, String format, Map<String, String> options)
      throws IOException {
    Dataset<Row> data = records.generateRows(spark, rows, files % 2 == 0 ? 2 : 1);
    String name =
        "%s-%d-%d-%s-%x"
            .formatted(
                records,
                rows,
                files,
                format,
                Objects.hash(records.getColumnExpressions(), options));
    Path inputDirectory =
        getOrCreateDirectory(
            name,
            directory ->
                data.write()
                    .format(format)
                    .options(options)
                    .option("maxRecordsPerFile", (rows + files - 1) / files)
                    .save(directory.toString()));
    return new BenchmarkSource(
        spark, format, data.schema().toDDL(), inputDirectory.toString(), options);
  }

  /** Holds each file of {@code source} {@code count} times, as hard links. */
  BenchmarkSource generateCopies(BenchmarkSource source, int count) throws IOException {
    Path original = Path.of(source.path());
    Path inputDirectory =
        getOrCreateDirectory(
            original.getFileName() + "-x" + count,
            directory -> {
              Files.createDirectories(directory);
              for (Path file : listFiles(original)) {
                for (int copy = 0; copy < count; copy++) {
                  Files.createLink(directory.resolve(copy + "-" + file.getFileName()), file);
                }
              }
            });
    return source.withPath(inputDirectory.toString());
  }

  private Path getOrCreateDirectory(String name, DirectoryWriter writer) throws IOException {
    Path directory = cacheDirectory.resolve(name);
    if (!Files.exists(directory)) {
      Path temporaryDirectory = cacheDirectory.resolve(name + ".tmp");
      FileUtils.deleteDirectory(temporaryDirectory.toFile());
      writer.writeFiles(temporaryDirectory);
      FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
      for (Path file : listFiles(temporaryDirectory)) {
        // Checksum files would slow down only Spark's source.
        if (file.getFileName().toString().matches("[._].*")) {
          Files.delete(file);
        } else {
          Files.setLastModifiedTime(file, yesterday);
        }
      }
      Files.move(temporaryDirectory, directory);
      waitUntilSettled();
    }
    return directory;
  }

  /** Waits out the default {@code cloudFiles.settleTime}, so that no measurement includes it. */
  static void waitUntilSettled() throws InterruptedIOException {
    try {
      Thread.sleep(Duration.ofMillis(1100));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while input files settle");
    }
  }

  static List<Path> listFiles(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
