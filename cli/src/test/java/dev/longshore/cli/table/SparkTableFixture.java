package dev.longshore.cli.table;

import static dev.longshore.cli.testing.TestTables.getSparkSession;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.registry.Tables;
import dev.longshore.table.write.TableWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;

/** A table to which the loader's writer commits the results of Spark queries. */
final class SparkTableFixture implements AutoCloseable {
  static final String QUERY_ID = "query";

  final Table table;
  private final Configuration hadoop;
  private final String path;

  SparkTableFixture(TableFormat format, Path directory) throws IOException {
    this(format, directory.toString(), new Configuration());
  }

  SparkTableFixture(TableFormat format, String path, Configuration hadoop) throws IOException {
    this.path = path;
    this.hadoop = hadoop;
    table =
        Tables.openTable(
            format, Location.parse(path), new HadoopFileStoreFactory(hadoop, Options.NONE));
  }

  /** Runs {@code statement}, in which {@code $table} is this table. */
  Dataset<Row> runSql(String statement) {
    String name =
        table.getFormat() == TableFormat.DELTA
            ? "delta.`%s`".formatted(path)
            : registerIcebergTable();
    return getSparkSession().sql(statement.replace("$table", name));
  }

  /** Returns the table's name in a new catalog, since SQL cannot address it by its path. */
  private String registerIcebergTable() {
    String catalog = "catalog_" + Integer.toHexString(path.hashCode());
    Map.of(
            "", "org.apache.iceberg.spark.SparkCatalog",
            ".type", "hadoop",
            ".cache-enabled", "false",
            ".warehouse", Path.of(path).getParent().toString())
        .forEach((key, value) ->
            getSparkSession().conf().set("spark.sql.catalog." + catalog + key, value));
    return "%s.`%s`".formatted(catalog, Path.of(path).getFileName());
  }

  void appendRows(String query, String... partitionBy) throws IOException {
    commitRows(QUERY_ID, query, List.of(), partitionBy);
  }

  /** Commits the next batch of {@code queryId}. */
  void commitRows(String queryId, String query, List<FileRewrite> rewrites, String... partitionBy)
      throws IOException {
    Dataset<Row> rows = getSparkSession().sql(query);
    PreparedWrite write = table.prepareWrite(rows.schema(), List.of(partitionBy), true);
    TableWriter writer =
        new TableWriter(write.getWriteSpec(), hadoop, UUID.randomUUID().toString(), 1 << 24);
    for (InternalRow row : rows.queryExecution().executedPlan().executeCollect()) {
      writer.writeRow(row);
    }
    long batchId = table.findLastBatchId(queryId).orElse(-1) + 1;
    assertThat(table.commitBatch(write, queryId, batchId, writer.finish(), rewrites)).isTrue();
  }

  Dataset<Row> readWithSpark() {
    return getSparkSession()
        .read()
        .format(table.getFormat().toString())
        .option("mergeSchema", true)
        .load(path);
  }

  @Override
  public void close() throws IOException {
    table.close();
  }
}
