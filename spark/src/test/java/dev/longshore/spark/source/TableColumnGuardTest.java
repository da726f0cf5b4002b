package dev.longshore.spark.source;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.TestFiles;
import dev.longshore.spark.SchemaRestarts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TableColumnGuardTest extends SourceFixture {
  private static final String TABLE = "guarded_orders";

  @AfterEach
  void dropTable() {
    getSession().sql("DROP TABLE IF EXISTS " + TABLE);
  }

  private void loadRecord(String fileName, String json) throws Exception {
    TestFiles.writeFile(sourceDirectory.resolve(fileName), json.getBytes(UTF_8));
    runToTable();
  }

  private void runToTable() throws Exception {
    SchemaRestarts.run(() ->
        newWriter(
                loadSource(newInferringReader("json").option("cloudFiles.inferColumnTypes", true)))
            .option("path", root + "/table")
            .toTable(TABLE));
  }

  @Test
  void newColumnStopsTheStreamUntilTheTableHasIt() throws Exception {
    loadRecord("a.json", "{\"id\": 1}");
    assertFailsWith(
            () -> loadRecord("b.json", "{\"id\": 2, \"tier\": \"gold\"}"), "CF_TABLE_HIDES_COLUMN")
        .hasMessageContainingAll(TABLE, "tier STRING", "spark.sql.sources.default=delta");
    assertRows(getSession().table(TABLE).select("id"), "1");

    getSession().sql("ALTER TABLE " + TABLE + " ADD COLUMNS (TIER STRING)");
    runToTable();
    getSession().catalog().refreshTable(TABLE);
    assertRows(getSession().table(TABLE).select("id", "tier"), "1|null", "2|gold");
  }

  @Test
  void nestedFieldsAndWiderTypesAreNamed() {
    getSession()
        .sql(
            "CREATE TABLE %s (id INT, items ARRAY<STRUCT<sku: STRING>>, _rescued_data STRING) USING parquet LOCATION '%s/table'"
                .formatted(TABLE, root));
    assertFailsWith(
            () ->
                loadRecord("a.json", "{\"id\": 1, \"items\": [{\"sku\": \"x\", \"size\": \"L\"}]}"),
            "CF_TABLE_HIDES_COLUMN")
        .hasMessageContainingAll("id BIGINT (it has INT)", "items.element.size STRING");
  }
}
