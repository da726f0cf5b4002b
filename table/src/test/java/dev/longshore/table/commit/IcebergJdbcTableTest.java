package dev.longshore.table.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.table.commit.registry.Tables;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IcebergJdbcTableTest extends RewritableTableContract {
  private Map<String, String> getProperties() {
    return Map.of(
        "name",
        "lake",
        "uri",
        "jdbc:sqlite:" + directory.resolveSibling("catalog.db"),
        "warehouse",
        directory.toString());
  }

  @Override
  Table createHandle() throws IOException {
    return Tables.openCatalogTable("sales.orders", getProperties(), HADOOP);
  }

  @Override
  void dropTable() throws IOException {
    try (JdbcCatalog catalog =
        (JdbcCatalog)
            CatalogUtil.loadCatalog(JdbcCatalog.class.getName(), "lake", getProperties(), HADOOP)) {
      assertThat(catalog.dropTable(TableIdentifier.parse("sales.orders"), false)).isTrue();
    }
  }

  @Test
  void tableOfCatalogCannotBeOpenedByPath() throws IOException {
    appendRow(table, QUERY_ID, 0);

    try (Table byPath = Tables.openTable(TableFormat.ICEBERG, table.getLocation(), STORES)) {
      assertThatThrownBy(byPath::exists).hasMessageContaining("A catalog manages this");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "a.b, jdbc:postgresql://127.0.0.1:1/db?user=u&password=hunter2, CF_SECRET_IN_PATH",
    "a.b, http://user:hunter2@127.0.0.1:1, CF_SECRET_IN_PATH",
    "a.b, thrift://127.0.0.1:1, must start with http://",
    "orders, jdbc:sqlite::memory:, namespace.table",
    "a.b, jdbc:unknown:db, No suitable driver"
  })
  void invalidSettingIsReportedWithoutSecret(String name, String uri, String expectedMessage) {
    Map<String, String> properties = new HashMap<>(getProperties());
    properties.put("uri", uri);
    properties.put("jdbc.password", "hunter2");

    assertThatThrownBy(() -> Tables.openCatalogTable(name, properties, HADOOP))
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void catalogNameIsRequired() {
    Map<String, String> properties = new HashMap<>(getProperties());
    properties.remove("name");

    assertThatThrownBy(() -> Tables.openCatalogTable("a.b", properties, HADOOP))
        .hasMessageContaining("needs the properties warehouse and name");
  }
}
