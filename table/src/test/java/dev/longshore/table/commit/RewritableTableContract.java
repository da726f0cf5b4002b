package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Futures;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The behaviour of the formats that have several writers and can remove files. */
abstract class RewritableTableContract extends TableContract {
  @Test
  @Tag("long")
  void concurrentQueriesKeepTheirOwnBatchIds() throws IOException {
    prepareForRace();
    List<DataFile> files = new CopyOnWriteArrayList<>();
    try (var pool = Executors.newCachedThreadPool()) {
      Futures.forEach(
          pool,
          Map.of(3, table, 4, openTable(), 5, openTable()).entrySet(),
          writer -> {
            for (int batchId = 0; batchId <= writer.getKey(); batchId++) {
              files.addAll(appendRow(writer.getValue(), "query " + writer.getKey(), batchId));
            }
          });
    }

    assertLiveFiles(files);
    assertThat(table.findLastBatchId("query 3")).hasValue(3);
    assertThat(table.findLastBatchId("query 5")).hasValue(5);
    assertThat(table.findLastBatchId("query 6")).isEmpty();
  }

  @Test
  void conflictingSchemaChangeCommitsNothing() throws IOException {
    List<DataFile> files = appendRow(table, QUERY_ID, 0);
    StructType columns = SCHEMA.add("ours", DataTypes.IntegerType);
    PreparedWrite write = table.prepareWrite(columns, List.of(), false);
    Table other = openTable();
    PreparedWrite theirs =
        other.prepareWrite(SCHEMA.add("theirs", DataTypes.StringType), List.of(), false);
    other.commitBatch(theirs, "other", 0, List.of(), List.of());

    assertThatThrownBy(() ->
            table.commitBatch(write, QUERY_ID, 1, writeRows(write, List.of(1, "a", 2)), List.of()))
        .isInstanceOf(CommitConflictException.class);

    assertLiveFiles(files);
    table.commitBatch(
        table.prepareWrite(columns, List.of(), false), QUERY_ID, 1, List.of(), List.of());
    assertThat(other.getSchema().orElseThrow().fieldNames())
        .containsExactly("id", "name", "theirs", "ours");
  }

  @Test
  void rewriteSwapsFilesInOneVersionAndKeepsPartition() throws IOException {
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of("id"), false);
    table.commitBatch(
        write, QUERY_ID, 0, writeRows(write, List.of(1, "a"), List.of(2, "b")), List.of());
    TableSnapshot before = table.readSnapshot().orElseThrow();
    List<DataFile> expected = new ArrayList<>(appendRow(openTable(), "other", 7));
    write = table.prepareWrite(StructType.fromDDL("id BIGINT, name STRING"), List.of(), true);
    DataFile copy = writeRows(write, List.of(99L, "copy")).getFirst();
    List<DataFile> added = writeRows(write, List.of(3L, "c"));
    List<FileRewrite> rewrites =
        before.listFiles().stream()
            .map(file ->
                new FileRewrite(file, file.partitionValues().containsValue("1") ? copy : null))
            .toList();

    assertThat(table.commitBatch(write, QUERY_ID, 1, added, rewrites)).isTrue();

    expected.add(copy);
    expected.addAll(added);
    assertLiveFiles(expected);
    assertThat(listLiveFiles())
        .extracting(file -> file.partitionValues().get("id"))
        .containsExactlyInAnyOrder("1", "3", "7");
    assertThat(table.readSnapshot().orElseThrow().getVersion()).isEqualTo(before.getVersion() + 2);
    assertThat(before.findLastBatchId(QUERY_ID)).hasValue(0);
  }

  @Test
  void rewriteOfRemovedFileIsConflict() throws IOException {
    appendRow(table, QUERY_ID, 0);
    List<FileRewrite> rewrites = List.of(new FileRewrite(listLiveFiles().getFirst(), null));
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);
    Table other = openTable();
    other.commitBatch(
        other.prepareWrite(SCHEMA, List.of(), false), "other", 0, List.of(), rewrites);

    assertThatThrownBy(() ->
            table.commitBatch(write, QUERY_ID, 1, writeRows(write, List.of(1, "a")), rewrites))
        .isInstanceOf(CommitConflictException.class);

    assertLiveFiles(List.of());
    assertThat(table.findLastBatchId(QUERY_ID)).hasValue(0);
  }

  @Test
  void truncatedBoundsExcludeOnlyAbsentValues() throws IOException {
    String max = "m".repeat(31) + "😀\udbff\udfff\udbff\udfff tail";
    String min = "c".repeat(50);
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);
    table.commitBatch(
        write, QUERY_ID, 0, writeRows(write, List.of(1, min), List.of(2, max)), List.of());

    TableSnapshot snapshot = openTable().readSnapshot().orElseThrow();
    TableFile file = snapshot.listFiles().getFirst();

    assertThat(file.rowCount()).isEqualTo(2);
    assertThat(snapshot.readDeletedPositions(file)).isEmpty();
    assertThat(List.of("b", min, max, "n"))
        .filteredOn(value -> snapshot.mayContain(file, "name", value))
        .containsExactly(min, max);
  }
}
