package dev.longshore.cli.table;

import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.getSparkSession;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What Spark's readers and sinks make of the loader's commits, in each format. */
class SparkReadsCommitsTest {
  private static final String EDGE_VALUES =
      """
      SELECT * FROM VALUES
        (1Y, -9223372036854775808L, 0.1F, -0.0D, 0.000000000000000001BD, repeat('a', 40), X'00',
         DATE'0001-01-01', TIMESTAMP'1969-12-31 23:59:59.999999Z', TIMESTAMP_NTZ'2026-01-01 00:00:00.000001',
         named_struct('a b', 1), array(named_struct('x', 1)), map('k', 1), true),
        (2Y, 9223372036854775807L, float('inf'), double('nan'), 99999999999999999999BD,
         repeat('z', 31) || '😀\udbff\udfff!', unhex(repeat('FF', 20)),
         DATE'+10000-01-01', TIMESTAMP'2026-01-01 00:00:00.000999Z', TIMESTAMP_NTZ'2026-01-01 00:00:00.000999',
         named_struct('a b', 2), array(), map(), false),
        (3Y, NULL, NULL, 1.5D, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
      AS t(id, l, f, d, n, s, b, day, ts, ntz, st, a, m, flag)\
      """;

  @TempDir private Path directory;

  /** Formats each row, so that types with equal values compare as equal. */
  private static List<String> formatRows(Dataset<Row> rows, String... columns) {
    return collectRows(
        rows,
        Stream.of(columns)
            .map(column -> "cast(%s AS STRING)".formatted(column.equals("b") ? "hex(b)" : column))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  void statisticsDoNotHideEdgeValues(TableFormat format) throws IOException {
    try (SparkTableFixture fixture = new SparkTableFixture(format, directory)) {
      fixture.appendRows(EDGE_VALUES);
      Dataset<Row> expected = getSparkSession().sql(EDGE_VALUES);
      String[] columns = expected.columns();

      assertThat(formatRows(fixture.readWithSpark(), columns))
          .containsExactlyInAnyOrderElementsOf(formatRows(expected, columns));
      // A conjunction skips the file if any one of its bounds is wrong.
      for (String filter :
          List.of(
              "l <= -9223372036854775808L AND f <= 0.1F AND d <= 0 AND n <= 0.000000000000000001BD AND s <= repeat('a', 40) AND b <= X'00' AND day <= DATE'0001-01-01' AND ts <= TIMESTAMP'1969-12-31 23:59:59.999999Z' AND ntz <= TIMESTAMP_NTZ'2026-01-01 00:00:00.000001' AND st.`a b` <= 1",
              "l >= 9223372036854775807L AND f > 1e30F AND n >= 99999999999999999999BD AND s >= repeat('z', 31) || '😀\udbff\udfff!' AND b >= unhex(repeat('FF', 20)) AND day > DATE'9999-12-31' AND ts >= TIMESTAMP'2026-01-01 00:00:00.000999Z' AND ntz >= TIMESTAMP_NTZ'2026-01-01 00:00:00.000999' AND st.`a b` >= 2 AND isnan(d)",
              "l IS NULL AND s IS NULL AND st.`a b` IS NULL AND a IS NULL AND d = 1.5")) {
        assertThat(collectRows(fixture.readWithSpark().where(filter), "id"))
            .as(filter)
            .hasSize(1)
            .isEqualTo(collectRows(expected.where(filter), "id"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  @Tag("long")
  void partitionValuesAreReadBack(TableFormat format) throws IOException {
    String query =
        """
        SELECT * FROM VALUES
          (1, 'a/b: 100% é+', DATE'2026-01-31', TIMESTAMP'2026-10-25 00:30:00.000001Z', 7, true),
          (2, NULL, NULL, NULL, NULL, NULL)
        AS t(id, s, day, ts, n, flag)\
        """;
    String[] columns = {"id", "s", "day", "ts", "n", "flag"};
    try (SparkTableFixture fixture = new SparkTableFixture(format, directory.resolve("a b%"))) {
      fixture.appendRows(query, "s", "day", "ts", "n", "flag");

      assertThat(formatRows(fixture.readWithSpark(), columns))
          .containsExactlyInAnyOrderElementsOf(formatRows(getSparkSession().sql(query), columns));
      assertThat(collectRows(fixture.readWithSpark().where("day = '2026-01-31' AND n = 7"), "id"))
          .containsExactly("1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG"})
  @Tag("long")
  void evolvedSchemaReadsOldAndNewFiles(TableFormat format) throws IOException {
    try (SparkTableFixture fixture = new SparkTableFixture(format, directory)) {
      fixture.appendRows(
          "SELECT 1 id, array(named_struct('x', 0.1F)) a, map('k', 1) m, 1.5BD n, parse_json('[1]') v");
      fixture.appendRows(
          "SELECT 5000000000 ID, array(named_struct('y.z', 'new', 'x', 2.5D)) a, map('k', 6000000000) m, 123.5BD n, 'b' `a, b`");

      assertThat(
              formatRows(
                  fixture.readWithSpark(), "id", "a[0].x", "a[0].`y.z`", "m.k", "n", "v", "`a, b`"))
          .containsExactlyInAnyOrder(
              "1|0.10000000149011612|null|1|1.5|[1]|null",
              "5000000000|2.5|new|6000000000|123.5|null|b");
    }
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  @Tag("long")
  void sparkSinkAndLoaderTakeTurnsWithOneQueryId(TableFormat format) throws Exception {
    Path path = directory.resolve("table");
    try (SparkTableFixture fixture = new SparkTableFixture(format, path)) {
      if (format == TableFormat.ICEBERG) {
        // Spark's sink does not create the table.
        fixture.appendRows("SELECT 1L id WHERE false");
      }
      String queryId = runSparkSink(format, path, 0, 1);
      assertThat(fixture.table.findLastBatchId(queryId)).hasValue(0);
      fixture.commitRows(queryId, "SELECT 1L id", List.of());

      // The sink must skip batch 1.
      runSparkSink(format, path, 1, 3);
      // These commits include a checkpoint or a compaction.
      for (int id = 3; id < 12; id++) {
        fixture.commitRows(queryId, "SELECT %dL id".formatted(id), List.of());
      }
      fixture.table.close();

      assertThat(fixture.table.findLastBatchId(queryId)).hasValue(11);
      TestTables.assertIds(format.toString(), path, IntStream.range(0, 12).toArray());
    }
  }

  /** Streams one batch for each id in the range, and returns the query id. */
  private String runSparkSink(TableFormat format, Path path, int firstId, int endId)
      throws Exception {
    for (int id = firstId; id < endId; id++) {
      Path file = TestTables.writeJsonRecord(directory.resolve("in/%d.json".formatted(id)), id);
      assertThat(file.toFile().setLastModified(1_700_000_000_000L + id * 1000L)).isTrue();
    }
    StreamingQuery query =
        getSparkSession()
            .readStream()
            .schema("id BIGINT")
            .option("maxFilesPerTrigger", 1)
            .json(directory.resolve("in").toString())
            .writeStream()
            .format(format.toString())
            .option("checkpointLocation", directory.resolve("checkpoint").toString())
            .trigger(Trigger.AvailableNow())
            .start(path.toString());
    query.awaitTermination();
    return query.id().toString();
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  @Tag("long")
  void twoWritersShareTableOnS3(TableFormat format) throws IOException {
    String path = "s3a://%s/table".formatted(Moto.createBucket());
    try (MotoProxy proxy = new MotoProxy()) {
      Configuration hadoop = new Configuration();
      proxy.getS3aSettings().forEach(hadoop::set);
      try (SparkTableFixture first = new SparkTableFixture(format, path, hadoop);
          SparkTableFixture second = new SparkTableFixture(format, path, hadoop)) {
        for (int id = 0; id < 12; id++) {
          (id % 3 == 0 ? first : second).appendRows("SELECT %d id, 'a b' p".formatted(id), "p");
        }
        assertThat(first.table.readSnapshot().orElseThrow().listFiles()).hasSize(12);
      }

      proxy.getS3aSettings().forEach(getSparkSession().conf()::set);
      try {
        TestTables.assertIds(format.toString(), path, IntStream.range(0, 12).toArray());
      } finally {
        proxy.getS3aSettings().keySet().forEach(getSparkSession().conf()::unset);
      }
    }
  }
}
