package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.table.commit.registry.Tables;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IcebergRestTableTest extends RewritableTableContract {
  private RestCatalogServer server;

  @Override
  Table createHandle() throws IOException {
    if (server == null) {
      server = new RestCatalogServer(directory.getParent());
    }
    return openWithToken("sales.orders", RestCatalogServer.TOKEN);
  }

  private Table openWithToken(String name, String token) throws IOException {
    return Tables.openCatalogTable(name, Map.of("uri", server.getUri(), "token", token), HADOOP);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Override
  void dropTable() {
    server.getCatalog().dropTable(TableIdentifier.parse("sales.orders"), false);
  }

  /** Racing creators get different locations from this catalog, so all but one must fail. */
  @Override
  void prepareForRace() throws IOException {
    table.commitBatch(
        table.prepareWrite(SCHEMA, List.of(), false), "creator", 0, List.of(), List.of());
  }

  @Test
  void tableCreatedAtOtherLocationIsRejected() throws IOException {
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);
    List<DataFile> files = appendRow(openTable(), "other", 0);

    assertThatThrownBy(() ->
            table.commitBatch(write, QUERY_ID, 0, writeRows(write, List.of(1, "a")), List.of()))
        .isNotInstanceOf(CommitConflictException.class)
        .hasMessageContaining("created anew");
    assertLiveFiles(files);
  }

  @Test
  void commitWithLostResponseIsFoundOnReplay() throws IOException {
    List<DataFile> expected = new ArrayList<>(appendRow(table, QUERY_ID, 0));
    PreparedWrite write = table.prepareWrite(SCHEMA, List.of(), false);
    List<DataFile> files = writeRows(write, List.of(1, "a"));
    server.failNextCommitResponse();

    assertThatThrownBy(() -> table.commitBatch(write, QUERY_ID, 1, files, List.of()))
        .isInstanceOf(IOException.class);

    assertThat(table.commitBatch(write, QUERY_ID, 1, files, List.of())).isFalse();
    expected.addAll(files);
    assertLiveFiles(expected);
  }

  @Test
  void rejectedTokenIsRedacted() {
    assertThatThrownBy(() -> openWithToken("sales.orders", "s3cr3t"))
        .hasMessageContainingAll("CF_TABLE_CATALOG_ERROR", "Invalid header Bearer ***")
        .hasNoCause();
  }

  @Test
  void missingNamespaceIsReported() throws IOException {
    try (Table misspelled = openWithToken("slaes.orders", RestCatalogServer.TOKEN)) {
      assertThatThrownBy(misspelled::getLocation)
          .hasMessageContainingAll("CF_TABLE_CATALOG_ERROR", "Namespace does not exist: slaes");
    }
  }
}
