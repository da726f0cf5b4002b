package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads files that are far larger than the heap, in a JVM of their own. */
@Tag("long")
class LargeFilesTest {
  private static final String TEXT = "some text, é ".repeat(30);
  private static final int RECORDS_IN_BLOCK = 1000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          json | 5 | ``    | {"n":%d,"s":"%s"}%n | ``
          json | 1 | [     | {"n":%d,"s":"%s"},  | {}]
          csv  | 5 | n,s%n | %d,"%s"%n           | ``
          """)
  void fileIsReadOnAHeapOfOneGigabyte(
      String format,
      long gigabytes,
      String head,
      String record,
      String tail,
      @TempDir Path directory)
      throws IOException, InterruptedException {
    byte[] block =
        IntStream.range(0, RECORDS_IN_BLOCK)
            .mapToObj(n -> record.formatted(n, TEXT))
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    long blocks = (gigabytes << 30) / block.length + 1;
    Path source = Files.createDirectory(directory.resolve("in"));
    try (OutputStream file = Files.newOutputStream(source.resolve("large"))) {
      file.write(head.formatted().getBytes(UTF_8));
      for (long i = 0; i < blocks; i++) {
        file.write(block);
      }
      file.write(tail.getBytes(UTF_8));
    }

    long records = blocks * RECORDS_IN_BLOCK;
    long sum = records * (RECORDS_IN_BLOCK - 1) / 2;
    long bytes = records * TEXT.getBytes(UTF_8).length;
    assertThat(computeTotals(format, source, "1g"))
        .contains("Totals " + records + "|" + sum + "|" + bytes + "|0");
  }

  @Test
  void csvValueOf100MegabytesIsInferredAndReadOnAHeapOfTwoGigabytes(@TempDir Path source)
      throws IOException, InterruptedException {
    int repeatCount = 10_000_000;
    String value = "é, \"\"a\"\";\t".repeat(repeatCount);
    TestFiles.writeFile(source.resolve("large"), "n,s", "1,\"" + value + "\"", "2,");

    assertThat(computeTotals("csv", source, "2g"))
        .contains("Totals 2|3|" + 9L * repeatCount + "|0");
  }

  /** Infers the schema of a directory and reads it. */
  public static void main(String[] arguments) {
    Row totals =
        TestSpark.getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", arguments[0])
            .option("cloudFiles.inferColumnTypes", true)
            .load(arguments[1])
            .selectExpr("count(n)", "sum(n)", "sum(octet_length(s))", "count(_rescued_data)")
            .first();
    System.out.println("Totals " + TestRows.formatRow(totals));
    TestSpark.getSession().stop();
  }

  private static String computeTotals(String format, Path source, String heapSize)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of(System.getProperty("longshore.root"), "config", "spark-jvm.args"),
                "-Xmx" + heapSize,
                "-cp",
                System.getProperty("java.class.path"),
                LargeFilesTest.class.getName(),
                format,
                source.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
