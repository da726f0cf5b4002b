package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.registry.Tables;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class IcebergPathTableTest extends RewritableTableContract {
  @Override
  Table createHandle() throws IOException {
    return Tables.openTable(TableFormat.ICEBERG, Location.of(directory.resolve("table")), STORES);
  }

  private org.apache.iceberg.Table loadWithIceberg() {
    return new HadoopTables(HADOOP).load(directory.resolve("table").toString());
  }

  @Test
  void historyStaysBoundedAndIdleWriterKeepsItsBatchId() throws IOException {
    Table idle = openTable();
    List<DataFile> files = new ArrayList<>(appendRow(idle, "idle", 0));
    loadWithIceberg()
        .updateProperties()
        .set("history.expire.min-snapshots-to-keep", "5")
        .set("history.expire.max-snapshot-age-ms", "1")
        .set("write.metadata.previous-versions-max", "3")
        .set("commit.manifest.min-count-to-merge", "4")
        .commit();
    files.addAll(appendRow(table, QUERY_ID, 0));
    for (int batchId = 1; batchId < 99; batchId++) {
      if (batchId < 10) {
        files.addAll(appendRow(table, QUERY_ID, batchId));
      } else {
        table.commitBatch(
            table.prepareWrite(SCHEMA, List.of(), false), QUERY_ID, batchId, List.of(), List.of());
      }
    }
    table.close();

    org.apache.iceberg.Table stored = loadWithIceberg();
    assertThat(stored.snapshots()).hasSize(5);
    assertThat(stored.currentSnapshot().allManifests(stored.io())).hasSizeLessThan(5);
    assertThat(listFileNames("metadata")).filteredOn(name -> name.endsWith(".json")).hasSize(4);
    assertThat(idle.findLastBatchId("idle")).hasValue(0);
    files.addAll(appendRow(idle, "idle", 1));
    assertLiveFiles(files);
  }

  @Test
  void rolledBackBatchIsNoLongerRecorded() throws IOException {
    appendRow(table, "other", 0);
    long snapshotId = loadWithIceberg().currentSnapshot().snapshotId();
    appendRow(table, QUERY_ID, 0);

    loadWithIceberg().manageSnapshots().rollbackTo(snapshotId).commit();

    assertThat(table.findLastBatchId(QUERY_ID)).isEmpty();
  }

  @Test
  void overwrittenCommitIsReported() throws IOException {
    appendRow(table, QUERY_ID, 0);
    appendRow(table, QUERY_ID, 1);
    Path metadata = directory.resolve("table/metadata");

    Files.write(
        metadata.resolve("v2.metadata.json"),
        Files.readAllBytes(metadata.resolve("v1.metadata.json")));

    assertThatThrownBy(() -> appendRow(table, QUERY_ID, 2))
        .hasMessageContaining("overwrote the commit");
  }

  @Test
  void compressedMetadataIsContinued() throws IOException {
    appendRow(table, QUERY_ID, 0);
    loadWithIceberg().updateProperties().set("write.metadata.compression-codec", "gzip").commit();

    appendRow(table, QUERY_ID, 1);

    assertThat(listFileNames("metadata")).contains("v3.gz.metadata.json");
    assertThat(loadWithIceberg().snapshots()).hasSize(2);
  }

  @Test
  void equalityDeletesAreRejectedOnlyWhenRowsAreRead() throws IOException {
    appendRow(table, QUERY_ID, 0);
    org.apache.iceberg.Table stored = loadWithIceberg();
    stored
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(stored.spec())
                .ofEqualityDeletes(1)
                .withPath(directory.resolve("deletes.parquet").toString())
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();

    TableSnapshot snapshot = table.readSnapshot().orElseThrow();
    TableFile file = snapshot.listFiles().getFirst();

    assertThat(file.hasDeletes()).isTrue();
    assertThatThrownBy(() -> snapshot.readDeletedPositions(file))
        .hasMessageContainingAll("has equality deletes", "rewrite_data_files");
  }

  @Test
  void columnOfUnwritableTypeIsRejected() throws IOException {
    appendRow(table, QUERY_ID, 0);
    loadWithIceberg().updateSchema().addColumn("key", Types.UUIDType.get()).commit();

    assertThatThrownBy(() -> table.prepareWrite(SCHEMA, List.of(), false))
        .hasMessageContainingAll("the column key of type uuid", "cloudFiles query");
  }
}
