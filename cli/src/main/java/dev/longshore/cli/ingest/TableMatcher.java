package dev.longshore.cli.ingest;

import static org.apache.spark.sql.functions.bool_and;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;

/**
 * Finds the source files whose rows a table contains, by comparing multisets of row digests. A sink
 * commits a file's rows atomically, so the table has either all of them or none.
 */
final class TableMatcher implements AutoCloseable {
  private static final String PATH = "path";
  private static final String MODIFIED = "modified";
  private static final String DIGEST = "digest";
  private static final String FILE_COUNT = "fileCount";
  private static final String TABLE_COUNT = "tableCount";

  /**
   * The result of a comparison.
   *
   * @param matchedKeys the candidate files whose rows are in the table
   * @param unmatchedRowCount the table rows that belong to no ingested or matched source file
   */
  record Result(Set<String> matchedKeys, long unmatchedRowCount) {}

  private final Dataset<Row> fileRows;
  private final Dataset<Row> tableRows;
  private final Map<String, String> pathsByKey = new HashMap<>();

  TableMatcher(Dataset<Row> source, Dataset<Row> table, Column digest) {
    fileRows =
        source
            .groupBy(
                col("_metadata.file_path").as(PATH),
                col("_metadata.file_modification_time").as(MODIFIED),
                digest.as(DIGEST))
            .agg(count(lit(1)).as(FILE_COUNT))
            .persist();
    tableRows = table.groupBy(digest.as(DIGEST)).agg(count(lit(1)).as(TABLE_COUNT)).persist();
    collectPaths(fileRows).forEach(path -> pathsByKey.put(toKey(path), path));
  }

  /**
   * Assigns the table's rows to files, each row to at most one.
   *
   * @param ingestedKeys the files known to be in the table, which are assigned first
   * @param candidateKeys the files that may be in the table
   */
  Result matchFiles(Set<String> ingestedKeys, Set<String> candidateKeys) {
    Dataset<Row> unassigned = subtractRows(tableRows, selectFiles(ingestedKeys));
    Set<String> containedKeys = findContainedFiles(candidateKeys, unassigned, col(FILE_COUNT));
    // Files with identical rows compete for them; the oldest file is assigned first.
    Column runningCount =
        sum(FILE_COUNT).over(Window.partitionBy(DIGEST).orderBy(col(MODIFIED), col(PATH)));
    Set<String> matchedKeys = findContainedFiles(containedKeys, unassigned, runningCount);
    return new Result(
        matchedKeys,
        subtractRows(unassigned, selectFiles(matchedKeys))
            .agg(coalesce(sum(TABLE_COUNT), lit(0L)))
            .first()
            .getLong(0));
  }

  private Set<String> findContainedFiles(
      Set<String> keys, Dataset<Row> available, Column requiredCount) {
    Dataset<Row> contained =
        selectFiles(keys)
            .join(available, DIGEST, "left")
            .withColumn("isAvailable", requiredCount.leq(coalesce(col(TABLE_COUNT), lit(0L))))
            .groupBy(PATH)
            .agg(bool_and(col("isAvailable")).as("isContained"))
            .where("isContained");
    return Set.copyOf(collectPaths(contained).stream().map(TableMatcher::toKey).toList());
  }

  private static Dataset<Row> subtractRows(Dataset<Row> available, Dataset<Row> files) {
    Column remainder = col(TABLE_COUNT).minus(coalesce(col(FILE_COUNT), lit(0L)));
    return available
        .join(files.groupBy(DIGEST).agg(sum(FILE_COUNT).as(FILE_COUNT)), DIGEST, "left")
        .select(col(DIGEST), greatest(remainder, lit(0L)).as(TABLE_COUNT));
  }

  private Dataset<Row> selectFiles(Collection<String> keys) {
    List<String> paths =
        keys.stream().filter(pathsByKey::containsKey).map(pathsByKey::get).toList();
    return fileRows.join(
        fileRows.sparkSession().createDataset(paths, Encoders.STRING()).toDF(PATH), PATH, "semi");
  }

  private static List<String> collectPaths(Dataset<Row> rows) {
    return rows.select(PATH).distinct().as(Encoders.STRING()).collectAsList();
  }

  private static String toKey(String encodedPath) {
    return URI.create(encodedPath).getPath().substring(1);
  }

  @Override
  public void close() {
    fileRows.unpersist();
    tableRows.unpersist();
  }
}
