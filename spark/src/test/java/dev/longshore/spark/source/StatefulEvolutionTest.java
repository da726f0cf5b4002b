package dev.longshore.spark.source;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.SchemaRestarts;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The effect of a new column on a stateful query, as {@code docs/source.md} describes it. */
class StatefulEvolutionTest extends SourceFixture {
  private final List<Row> ids = new CopyOnWriteArrayList<>();

  private void runQuery(UnaryOperator<Dataset<Row>> query) throws Exception {
    SchemaRestarts.run(() ->
        newWriter(query.apply(loadSource(newInferringReader("json"))))
            .foreachBatch((Dataset<Row> batch, Long id) -> {
              ids.addAll(batch.select("id").collectAsList());
            })
            .start());
  }

  private void runAcrossNewColumn(UnaryOperator<Dataset<Row>> query) throws Exception {
    writeJsonFile("a.json", 1);
    runQuery(query);
    writeFile(sourceDirectory.resolve("b.json"), "{\"id\":1,\"tier\":\"x\"}", "{\"id\":2}");
    runQuery(query);
  }

  @Test
  void stateKeyedByNamedColumnsSurvivesNewColumn() throws Exception {
    runAcrossNewColumn(rows -> rows.dropDuplicates("id"));
    assertRows(ids, "1", "2");
  }

  @Test
  void stateOfAllColumnsFailsUntilOldColumnsAreSelected() throws Exception {
    assertThatThrownBy(() -> runAcrossNewColumn(Dataset::dropDuplicates))
        .hasMessageContaining("STATE_STORE_KEY_SCHEMA_NOT_COMPATIBLE");
    runQuery(rows -> rows.select("id", "_rescued_data").dropDuplicates());
    assertRows(ids, "1", "2");
  }

  @Test
  void streamJoinOfAllColumnsFails() {
    assertThatThrownBy(() -> runAcrossNewColumn(rows -> rows.join(rows.select("id"), "id")))
        .hasMessageContaining("STATE_STORE_VALUE_SCHEMA_NOT_COMPATIBLE");
  }
}
