package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Streams from an S3 endpoint that lists {@code orders/} before {@code orders-eu/}. */
class SeaweedFsIT {
  private static final String BUCKET = "shop";
  private static final int LATE_FILES_PER_DIRECTORY = 21;

  private @TempDir Path tempDirectory;
  private int fileCount;

  @AfterAll
  static void stopSpark() {
    TestStream.startSpark().stop();
  }

  /** About the smallest source whose full listing is split at a key in {@code orders-eu/}. */
  @Test
  void fullListingFindsEveryLateFile() throws Exception {
    Map<String, String> options =
        Map.of(
            "cloudFiles.useIncrementalListing",
            "false",
            "cloudFiles.includeExistingFiles",
            "false");

    List<Integer> ids =
        ingestBeforeAndAfterLateFiles(Map.of("orders", 100, "orders-eu", 16_000), options);

    assertThat(ids).isEqualTo(IntStream.range(16_100, fileCount).boxed().toList());
  }

  @Tag("long")
  @Test
  void defaultListingIngestsEachFileOnce() throws Exception {
    List<Integer> ids =
        ingestBeforeAndAfterLateFiles(Map.of("orders", 20_000, "orders-eu", 20_000), Map.of());

    assertThat(ids).isEqualTo(IntStream.range(0, 40_042).boxed().toList());
  }

  /** Returns the sorted ids in the table. Files are numbered in upload order. */
  private List<Integer> ingestBeforeAndAfterLateFiles(
      Map<String, Integer> fileCountByDirectory, Map<String, String> options) throws Exception {
    List<String> existingKeys = new ArrayList<>();
    List<String> lateKeys = new ArrayList<>();
    fileCountByDirectory.forEach((directory, count) -> {
      IntStream.range(0, count)
          .forEach(index -> existingKeys.add("in/%s/%06d.json".formatted(directory, index)));
      IntStream.range(0, LATE_FILES_PER_DIRECTORY)
          .map(index -> index * count / (LATE_FILES_PER_DIRECTORY - 1))
          .forEach(index -> lateKeys.add("in/%s/%06d-late.json".formatted(directory, index)));
    });
    try (SeaweedFs server = new SeaweedFs(Files.createDirectory(tempDirectory.resolve("data")))) {
      server.createBucket(BUCKET);
      SparkSession spark = TestStream.createSession(server.getS3aSettings());

      TestStream stream =
          new TestStream(
              "s3a://" + BUCKET + "/in",
              tempDirectory.resolve("checkpoint").toString(),
              tempDirectory.toString(),
              options);
      for (List<String> keys : List.of(existingKeys, lateKeys)) {
        uploadFiles(server, keys);
        stream.runAvailableNow(spark);
      }
      return stream.readIds(spark).stream().sorted().toList();
    }
  }

  private void uploadFiles(SeaweedFs server, List<String> keys) throws IOException {
    Map<String, String> contentByKey = new HashMap<>();
    keys.forEach(key -> contentByKey.put(key, "{\"id\":" + fileCount++ + "}"));
    server.putObjects(BUCKET, contentByKey);
  }
}
