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
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaTableTest extends RewritableTableContract {
  @Override
  Table createHandle() throws IOException {
    return Tables.openTable(TableFormat.DELTA, Location.of(directory.resolve("table")), STORES);
  }

  private Path getLogFile(int version, String suffix) {
    return directory.resolve("table/_delta_log/%020d.%s".formatted(version, suffix));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id INT                   | "minReaderVersion":1,"minWriterVersion":2
          s STRUCT<`a b`: INT>     | "columnMapping"
          t ARRAY<TIMESTAMP_NTZ>   | "readerFeatures":["timestampNtz"]
          v VARIANT                | "readerFeatures":["variantType"]
          """)
  void newTableGetsOnlyTheFeaturesItNeeds(String columns, String expected) throws IOException {
    PreparedWrite write = table.prepareWrite(StructType.fromDDL(columns), List.of(), true);

    table.commitBatch(write, QUERY_ID, 0, List.of(), List.of());

    assertThat(getLogFile(0, "json")).content().contains(expected).doesNotContain("ypeWidening");
  }

  @Test
  void checkpointReplacesExpiredCommitsAndIdleWriterContinues() throws IOException {
    Table idle = openTable();
    List<DataFile> files = new ArrayList<>(appendRow(idle, "idle", 0));
    for (int version = 1; version <= 20; version++) {
      if (version == 20) {
        for (String name : listFileNames("_delta_log")) {
          Files.setLastModifiedTime(
              directory.resolve("table/_delta_log/" + name), FileTime.fromMillis(0));
        }
      }
      files.addAll(appendRow(table, QUERY_ID, version));
      table.close();
    }
    assertThat(getLogFile(20, "checkpoint.parquet")).exists();
    assertThat(getLogFile(1, "json")).doesNotExist();
    assertThat(getLogFile(1, "crc")).doesNotExist();

    assertThat(idle.findLastBatchId("idle")).hasValue(0);
    files.addAll(appendRow(idle, "idle", 1));

    assertThat(getLogFile(21, "json")).exists();
    assertLiveFiles(files);
  }

  @Test
  void overwrittenCommitIsReported() throws IOException {
    appendRow(table, QUERY_ID, 0);
    appendRow(table, QUERY_ID, 1);

    Files.writeString(getLogFile(1, "json"), "{\"txn\":{\"appId\":\"other\",\"version\":0}}\n");

    assertThatThrownBy(() -> appendRow(table, QUERY_ID, 2))
        .hasMessageContaining("overwrote the commit");
  }

  @Test
  void failedCheckpointIsNotPublished() throws IOException {
    for (int version = 0; version < 10; version++) {
      appendRow(table, QUERY_ID, version);
    }
    Files.writeString(getLogFile(2, "json"), "not JSON");

    appendRow(table, QUERY_ID, 10);
    table.close();

    assertThat(listFileNames("_delta_log")).noneMatch(name -> name.contains("checkpoint"));
  }
}
