package dev.longshore.table.commit.iceberg;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.TableErrors;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Locates a table in a REST or JDBC catalog. */
final class CatalogLocator implements TableLocator {
  private static final String NAME_PROPERTY = "name";
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i).*(credential|token|password|secret|^header\\.|[.-]key).*");
  private static final Pattern SECRET_IN_URI =
      Pattern.compile("(?i)//[^/@]*:[^/@]*@|[?&;][\\w.-]*(password|pwd|token|secret)[\\w.-]*=");

  /** The schema of the uncommitted table that reveals the catalog's choice of location. */
  private static final Schema PLACEHOLDER_SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

  private final String name;
  private final Map<String, String> properties;
  private final MetadataFiles files;
  private final TableIdentifier identifier;
  private final Catalog catalog;
  private final Closeable connection;
  private @Nullable String path;

  CatalogLocator(String name, Map<String, String> properties, MetadataFiles files) {
    this.name = name;
    this.properties = Map.copyOf(properties);
    this.files = files;
    String uri = properties.getOrDefault(CatalogProperties.URI, "");
    validateSettings(uri);
    identifier = TableIdentifier.parse(name);
    FileIO io = new IcebergFileIo(files);
    try {
      if (uri.startsWith("jdbc:")) {
        JdbcCatalog jdbc = new JdbcCatalog(unused -> io, null, true);
        jdbc.initialize(properties.get(NAME_PROPERTY), properties);
        catalog = jdbc;
        connection = jdbc;
      } else {
        RESTSessionCatalog rest = connectToRestCatalog(properties, io);
        catalog = rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
        connection = rest;
      }
    } catch (RuntimeException e) {
      throw translateFailure(e);
    }
  }

  private void validateSettings(String uri) {
    if (SECRET_IN_URI.matcher(uri).find()) {
      throw new CloudFilesException(
          ErrorCode.CF_SECRET_IN_PATH,
          "The catalog's URI contains credentials, which would appear in logs. Put them in the catalog properties jdbc.user and jdbc.password, or credential or token.");
    } else if (!uri.matches("(jdbc:|https?://).+")) {
      throw createError("The catalog's URI must start with http://, https:// or jdbc:.");
    } else if (!name.matches("[^./]+(\\.[^./]+)+")) {
      throw createError("A table name must have the form namespace.table.");
    } else if (uri.startsWith("jdbc:")
        && !properties.keySet().containsAll(List.of(NAME_PROPERTY, "warehouse"))) {
      throw createError(
          "A JDBC catalog needs the properties warehouse and name. The name is the one under which other engines use the catalog; tables under another name are invisible to them.");
    }
  }

  private static RESTSessionCatalog connectToRestCatalog(
      Map<String, String> properties, FileIO io) {
    RESTSessionCatalog rest =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (context, config) -> io);
    Map<String, String> settings = new HashMap<>(properties);
    settings.putIfAbsent(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
    rest.initialize(properties.getOrDefault(NAME_PROPERTY, "rest"), settings);
    return rest;
  }

  @Override
  public Location getLocation() {
    return files.parsePath(getPath()).toDirectory();
  }

  private String getPath() {
    if (path == null) {
      path = findStoredPath().orElseGet(this::proposePath);
    }
    return path;
  }

  private Optional<String> findStoredPath() {
    return loadOperations().map(operations -> operations.current().location());
  }

  private String proposePath() {
    try {
      return catalog
          .buildTable(identifier, PLACEHOLDER_SCHEMA)
          .createTransaction()
          .table()
          .location();
    } catch (AlreadyExistsException e) {
      return findStoredPath().orElseThrow(() -> e);
    }
  }

  @Override
  public Optional<TableOperations> loadOperations() {
    try {
      if (catalog.loadTable(identifier) instanceof HasTableOperations table) {
        return Optional.of(table.operations());
      }
      throw createError("It is not a table of data files.");
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  /** The checkpoint is in the directory, so a table elsewhere has files that it does not know. */
  @Override
  public void checkLocation(TableMetadata metadata) {
    if (path == null) {
      path = metadata.location();
    } else if (!files.parsePath(metadata.location()).toDirectory().equals(getLocation())) {
      throw TableErrors.createReplacedTableError(getLocation());
    }
  }

  @Override
  public Transaction beginCreation(
      Schema schema, PartitionSpec spec, Map<String, String> tableProperties) {
    return catalog
        .buildTable(identifier, schema)
        .withPartitionSpec(spec)
        .withProperties(tableProperties)
        .withLocation(getPath())
        .createTransaction();
  }

  /** Omits the causes, because a server or driver may repeat a secret in its message. */
  @Override
  public RuntimeException translateFailure(RuntimeException failure) {
    if (failure instanceof CloudFilesException) {
      return failure;
    }
    StringBuilder messages = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = cause.getMessage() == null ? cause.toString() : cause.getMessage();
      if (messages.indexOf(message) < 0) {
        messages.append(messages.isEmpty() ? "" : ": ").append(message);
      }
    }
    return createError(
        redactSecrets(messages.toString())
            + ". Check the catalog's URI and properties, and that the namespace exists.");
  }

  private String redactSecrets(String message) {
    String redacted = message;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (SECRET_KEY.matcher(property.getKey()).matches()) {
        // A credential is `id:secret`, and a header may be `Bearer token`.
        for (String part : property.getValue().split("[: ]", -1)) {
          redacted = part.isEmpty() ? redacted : redacted.replace(part, "***");
        }
      }
    }
    return redacted;
  }

  private CloudFilesException createError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_CATALOG_ERROR,
        "Cannot use the table %s of the catalog %s. %s"
            .formatted(
                name, properties.getOrDefault(CatalogProperties.URI, "without a URI"), problem));
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
