package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.registry.Tables;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileSinkTableTest extends TableContract {
  @Override
  Table createHandle() throws IOException {
    return Tables.openTable(TableFormat.PARQUET, Location.of(directory.resolve("table")), STORES);
  }

  @Test
  void compactionDeletesOnlyOldFilesBeforeRetainedBatches() throws IOException {
    List<DataFile> files = new ArrayList<>(appendRow(table, QUERY_ID, 0));
    files.addAll(appendRow(table, QUERY_ID, 115));
    for (String name : listFileNames("_spark_metadata")) {
      if (!name.equals("3")) {
        Files.setLastModifiedTime(
            directory.resolve("table/_spark_metadata/" + name), FileTime.fromMillis(0));
      }
    }

    files.addAll(appendRow(table, QUERY_ID, 119));

    assertThat(listFileNames("_spark_metadata"))
        .contains("3", "19.compact", "20", "119.compact")
        .doesNotContain("0", "9.compact", "18");
    assertLiveFiles(files);
  }

  @Test
  void sinkWithoutItsNewestFileKeepsItsPartitioning() throws IOException {
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of("id"), false);
    List<DataFile> files = writeRows(write, List.of(0, "a"));
    table.commitBatch(write, QUERY_ID, 0, files, List.of());
    Files.delete(Path.of("/" + files.getFirst().location().key()));

    assertThat(appendRow(openTable(), QUERY_ID, 1).getFirst().relativePath()).startsWith("id=1/");
  }

  @Test
  void rewriteIsRejected() {
    assertThatThrownBy(table::checkRewritable).hasMessageContaining("CF_TABLE_NOT_REWRITABLE");
  }
}
