package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Futures;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.TableWriter;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The behaviour that every table format shares. */
abstract class TableContract {
  static final Configuration HADOOP = new Configuration();
  static final FileStoreFactory STORES = new HadoopFileStoreFactory(HADOOP, Options.NONE);
  static final String QUERY_ID = "query";
  static final StructType SCHEMA =
      new StructType().add("id", DataTypes.IntegerType).add("name", DataTypes.StringType);

  /** Has characters that a URI must escape. */
  Path directory;

  @TempDir private Path temporaryDirectory;

  Table table;
  private final List<Table> openTables = new ArrayList<>();

  abstract Table createHandle() throws IOException;

  /** Returns another handle of the same table, as another process would have. */
  final Table openTable() throws IOException {
    Table handle = createHandle();
    openTables.add(handle);
    return handle;
  }

  @BeforeEach
  final void openFirstHandle() throws IOException {
    directory = Files.createDirectory(temporaryDirectory.resolve("50% é #1"));
    table = openTable();
  }

  @AfterEach
  final void closeTables() throws IOException {
    for (Table handle : openTables) {
      handle.close();
    }
    openTables.clear();
  }

  /** Each row is a list of values. */
  static List<DataFile> writeRows(PreparedWrite write, List<?>... rows) throws IOException {
    TableWriter writer =
        new TableWriter(write.getWriteSpec(), HADOOP, UUID.randomUUID().toString(), 1 << 22);
    for (List<?> row : rows) {
      writer.writeRow(
          new GenericInternalRow(
              row.stream()
                  .map(value -> value instanceof String text ? UTF8String.fromString(text) : value)
                  .toArray()));
    }
    return writer.finish();
  }

  static List<DataFile> appendRow(Table target, String queryId, int batchId) throws IOException {
    PreparedWrite write = target.prepareWrite(SCHEMA, List.of(), false);
    List<DataFile> files = writeRows(write, List.of(batchId, "row " + batchId));
    assertThat(target.commitBatch(write, queryId, batchId, files, List.of())).isTrue();
    return files;
  }

  final List<TableFile> listLiveFiles() throws IOException {
    return openTable().readSnapshot().orElseThrow().listFiles();
  }

  final void assertLiveFiles(List<DataFile> expected) throws IOException {
    assertThat(listLiveFiles().stream().map(file -> List.<Object>of(file.location(), file.size())))
        .containsExactlyInAnyOrderElementsOf(
            expected.stream().map(file -> List.<Object>of(file.location(), file.size())).toList());
  }

  final List<String> listFileNames(String subdirectory) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("/" + table.getLocation().key(), subdirectory))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @Test
  void prepareWriteCreatesNothing() throws IOException {
    table.prepareWrite(SCHEMA, List.of("name"), true);

    assertThat(table.exists()).isFalse();
    assertThat(table.getSchema()).isEmpty();
    assertThat(table.readSnapshot()).isEmpty();
    assertThat(table.hasStreamingCommits()).isFalse();
    assertThat(table.findLastBatchId(QUERY_ID)).isEmpty();
    assertThat(Path.of("/" + table.getLocation().key())).doesNotExist();
  }

  @Test
  void firstCommitCreatesTable() throws IOException {
    List<DataFile> files = appendRow(table, QUERY_ID, 0);

    Table reopened = openTable();
    assertThat(reopened.getLocation()).isEqualTo(table.getLocation());
    assertThat(reopened.getSchema()).contains(SCHEMA);
    assertThat(reopened.hasStreamingCommits()).isTrue();
    assertThat(reopened.findLastBatchId(QUERY_ID)).hasValue(0);
    assertLiveFiles(files);
  }

  @Test
  void replayedBatchIsNotCommitted() throws IOException {
    prepareForRace();
    Table other = openTable();
    PreparedWrite write = other.prepareWrite(SCHEMA, List.of(), false);
    List<DataFile> files = new ArrayList<>(appendRow(table, QUERY_ID, 0));
    files.addAll(appendRow(table, QUERY_ID, 1));

    for (int batchId = 0; batchId < 2; batchId++) {
      assertThat(
              other.commitBatch(
                  write, QUERY_ID, batchId, writeRows(write, List.of(9, "x")), List.of()))
          .isFalse();
    }
    assertLiveFiles(files);
  }

  @Test
  void batchWithoutFilesRecordsItsId() throws IOException {
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);

    assertThat(table.commitBatch(write, QUERY_ID, 3, List.of(), List.of())).isTrue();

    assertThat(openTable().findLastBatchId(QUERY_ID)).hasValue(3);
    assertLiveFiles(appendRow(table, QUERY_ID, 4));
  }

  /** By default, writers also race to create the table. */
  void prepareForRace() throws IOException {}

  @Test
  void eachBatchIsCommittedByExactlyOneOfRacingWriters() throws IOException {
    prepareForRace();
    List<DataFile> committed = new CopyOnWriteArrayList<>();
    AtomicInteger commitCount = new AtomicInteger();
    try (var pool = Executors.newCachedThreadPool()) {
      Futures.forEach(
          pool,
          List.of(table, openTable(), openTable()),
          writer -> {
            for (int batchId = 0; batchId < 6; batchId++) {
              PreparedWrite write = writer.prepareWrite(SCHEMA, List.of(), false);
              List<DataFile> files = writeRows(write, List.of(batchId, "x"));
              if (writer.commitBatch(write, QUERY_ID, batchId, files, List.of())) {
                commitCount.incrementAndGet();
                committed.addAll(files);
              }
            }
          });
    }

    assertThat(commitCount).hasValue(6);
    assertLiveFiles(committed);
  }

  @Test
  @Tag("long")
  void longHistoryKeepsEveryFile() throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int batchId = 0; batchId < 23; batchId++) {
      files.addAll(appendRow(batchId % 7 == 6 ? openTable() : table, QUERY_ID, batchId));
    }

    assertLiveFiles(files);
    assertThat(openTable().findLastBatchId(QUERY_ID)).hasValue(22);
  }

  @Test
  void newColumnAndWiderTypeAreCommittedWithTheirFiles() throws IOException {
    appendRow(table, QUERY_ID, 0);
    StructType columns = StructType.fromDDL("`a, b` STRING, ID BIGINT");
    PreparedWrite write = table.prepareWrite(columns, List.of(), true);
    List<DataFile> files = writeRows(write, List.of("x", 5_000_000_000L));
    assertThat(openTable().getSchema()).contains(SCHEMA);

    table.commitBatch(write, QUERY_ID, 1, files, List.of());

    List<WriteField> fields = openTable().readSnapshot().orElseThrow().getFields();
    assertThat(fields).isEqualTo(write.getWriteSpec().fields());
    assertThat(fields)
        .extracting(field -> field.name() + " " + field.type().sql())
        .containsExactly("id BIGINT", "name STRING", "a, b STRING");
  }

  @Test
  void partitionColumnsAreKeptAndCannotChange() throws IOException {
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of("NAME"), false);
    table.commitBatch(write, QUERY_ID, 0, writeRows(write, List.of(1, "a/b: 100%")), List.of());

    Table reopened = openTable();
    appendRow(reopened, QUERY_ID, 1);

    assertThat(reopened.getPartitionColumns()).containsExactly("name");
    assertThat(listLiveFiles())
        .allSatisfy(file -> assertThat(Path.of("/" + file.location().key())).exists())
        .extracting(TableFile::partitionValues)
        .containsExactlyInAnyOrder(Map.of("name", "a/b: 100%"), Map.of("name", "row 1"));
    assertThatThrownBy(() -> reopened.prepareWrite(SCHEMA, List.of("id"), false))
        .hasMessageContaining("Its partition columns are [name], not [id]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id DOUBLE              | id is read as DOUBLE, and would be rounded to the table's INT
          id BOOLEAN             | id is read as BOOLEAN, and cannot be converted
          name STRUCT<a: INT>    | cannot be converted to the table's STRING
          x INT, X INT           | x and X differ only in case
          s ARRAY<STRUCT<>>      | s.element has the type STRUCT<>
          """)
  void columnThatDoesNotFitIsRejected(String columns, String expectedMessage) throws IOException {
    appendRow(table, QUERY_ID, 0);

    assertThatThrownBy(() -> table.prepareWrite(StructType.fromDDL(columns), List.of(), false))
        .hasMessageContainingAll("CF_TABLE_SCHEMA_MISMATCH", expectedMessage);
  }

  @Test
  void invalidPartitionColumnIsRejected() {
    StructType columns = SCHEMA.add("tags", DataTypes.createArrayType(DataTypes.StringType));

    assertThatThrownBy(() -> table.prepareWrite(columns, List.of("day"), false))
        .hasMessageContaining("day is not among the columns [id, name, tags]");
    assertThatThrownBy(() -> table.prepareWrite(columns, List.of("tags"), false))
        .hasMessageContaining("tags has the type ARRAY<STRING>");
    assertThatThrownBy(() -> table.prepareWrite(columns, List.of("id", "ID"), false))
        .hasMessageContaining("ID is given twice");
  }

  /** Deletes the table, as a user would. */
  void dropTable() throws IOException {
    Files.move(Path.of("/" + table.getLocation().key()), directory.resolve("dropped"));
  }

  @Test
  void droppedTableIsNotCreatedAnew() throws IOException {
    appendRow(table, QUERY_ID, 0);
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);
    dropTable();

    assertThatThrownBy(() -> table.commitBatch(write, QUERY_ID, 1, List.of(), List.of()))
        .isNotInstanceOf(CommitConflictException.class)
        .hasMessageContaining("was deleted");
    assertThat(openTable().exists()).isFalse();
  }
}
