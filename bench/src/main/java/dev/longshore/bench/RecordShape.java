package dev.longshore.bench;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The shapes of the generated records. Every value is derived from a hash of the row index. */
enum RecordShape {
  ORDERS,
  EVENTS,
  WIDE,
  /** Each of 100 fields is present in 15% of the records. */
  SPARSE,
  DEEP,
  LINES,
  /** Orders in which 5% of the amounts are not numeric. */
  DIRTY;

  static final String READING_SCHEMA = "id BIGINT, device STRING, value DOUBLE";

  private static final String CITIES =
      "'Oslo','São Paulo','Kraków','New York','Nairobi','Osaka','Lyon, FR'";
  private static final String TIMESTAMP_EXPRESSION =
      "timestamp_millis(1767225600000 + id * 977 + %s)".formatted(buildRandomInteger(900, 1));

  Dataset<Row> generateRows(SparkSession spark, int count, int partitionCount) {
    return spark
        .range(0, count, 1, partitionCount)
        .selectExpr(getColumnExpressions().toArray(String[]::new));
  }

  List<String> getColumnExpressions() {
    return switch (this) {
      case ORDERS ->
          buildOrderColumns("cast(%s / 100 AS DOUBLE)".formatted(buildRandomInteger(1_000_000, 2)));
      case DIRTY ->
          buildOrderColumns(
              "if(%s = 0, 'n/a', cast(%s / 100 AS STRING))"
                  .formatted(buildRandomInteger(20, 9), buildRandomInteger(1_000_000, 2)));
      case EVENTS -> buildEventColumns();
      case WIDE ->
          IntStream.range(0, 400)
              .mapToObj(index -> buildMixedValue(index) + " AS c" + index)
              .toList();
      case SPARSE ->
          IntStream.range(0, 100)
              .mapToObj(index ->
                  "if(%s < 15, %s, NULL) AS field_%d"
                      .formatted(
                          buildRandomInteger(100, 1000 + index), buildMixedValue(index), index))
              .toList();
      case DEEP -> List.of("id", buildNestedStruct(12) + " AS root");
      case LINES ->
          List.of(
              "concat_ws(' ', id, %s, %s, md5(string(id))) AS value"
                  .formatted(TIMESTAMP_EXPRESSION, buildRandomChoice(CITIES, 7, 3)));
    };
  }

  private static List<String> buildOrderColumns(String amount) {
    return List.of(
        "id",
        TIMESTAMP_EXPRESSION + " AS placed",
        "concat('customer-', %s) AS customer".formatted(buildRandomInteger(200_000, 3)),
        buildRandomChoice(CITIES, 7, 4) + " AS city",
        amount + " AS amount",
        "cast(%s AS INT) AS quantity".formatted(buildRandomInteger(40, 5)),
        buildRandomInteger(2, 6) + " = 0 AS paid",
        "date_add(DATE'2026-01-01', cast(%s AS INT)) AS due".formatted(buildRandomInteger(400, 7)),
        "if(%s = 0, NULL, left(md5(string(id)), 12)) AS note".formatted(buildRandomInteger(4, 8)));
  }

  private static List<String> buildEventColumns() {
    return List.of(
        "id",
        TIMESTAMP_EXPRESSION + " AS time",
        buildRandomChoice("'view','click','purchase','search'", 4, 2) + " AS kind",
        "named_struct('id', %s, 'name', concat('user-', %<s), 'place', named_struct('city', %s, 'lat', %s / 1e4 - 90, 'lon', %s / 1e4 - 180)) AS user"
            .formatted(
                buildRandomInteger(1_000_000, 3),
                buildRandomChoice(CITIES, 7, 4),
                buildRandomInteger(1_800_000, 5),
                buildRandomInteger(3_600_000, 6)),
        "slice(array('new','mobile','promo','eu'), 1, cast(%s AS INT)) AS tags"
            .formatted(buildRandomInteger(5, 7)),
        "transform(sequence(0, %s), i -> named_struct('sku', concat('s', %s + i), 'count', i + 1)) AS items"
            .formatted(buildRandomInteger(2, 8), buildRandomInteger(9000, 9)),
        buildRandomInteger(100_000, 10) + " / 100 AS amount",
        buildRandomInteger(10, 11) + " > 0 AS ok");
  }

  private static String buildMixedValue(int index) {
    String value = buildRandomInteger(100_000, index);
    return List.of(value, value + " / 100", "concat('v', " + value + ")").get(index % 3);
  }

  private static String buildNestedStruct(int depth) {
    return depth == 0
        ? buildRandomChoice(CITIES, 7, 0)
        : "named_struct('n', %s, 'inner', %s)"
            .formatted(
                buildRandomInteger(1000, depth),
                depth % 4 == 0
                    ? "array(" + buildNestedStruct(depth - 1) + ")"
                    : buildNestedStruct(depth - 1));
  }

  private static String buildRandomChoice(String choices, int count, int seed) {
    return "elt(cast(%s AS INT) + 1, %s)".formatted(buildRandomInteger(count, seed), choices);
  }

  private static String buildRandomInteger(int limit, int seed) {
    return "pmod(xxhash64(id, %d), %d)".formatted(seed, limit);
  }
}
