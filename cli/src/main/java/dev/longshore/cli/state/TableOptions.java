package dev.longshore.cli.state;

import static java.util.Objects.requireNonNull;

import dev.longshore.cli.console.CommandException;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.registry.Tables;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say whether a TABLE argument is a directory or a name in an Iceberg catalog. */
public final class TableOptions {
  private static final Pattern QUALIFIED_NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)+");

  @Option(
      names = "--catalog",
      paramLabel = "URI",
      order = 30,
      description = "An Iceberg catalog, as an http(s) or jdbc: URI. TABLE is then NAMESPACE.NAME.")
  private @Nullable String catalogUri;

  @Option(
      names = "--catalog-option",
      paramLabel = "KEY=VALUE",
      order = 31,
      description = "A property of the catalog, such as warehouse or credential. Never stored.")
  private Map<String, String> catalogProperties = new LinkedHashMap<>();

  public boolean hasCatalog() {
    return catalogUri != null;
  }

  /** Opens the table {@code name}, which need not exist. Requires {@link #hasCatalog}. */
  public Table openCatalogTable(String name, Configuration hadoop) throws IOException {
    Map<String, String> properties = new LinkedHashMap<>(catalogProperties);
    properties.put("uri", requireNonNull(catalogUri));
    return Tables.openCatalogTable(name, properties, hadoop);
  }

  /** Returns the directory of the table {@code name}. */
  public Location resolveDirectory(String name, FileStoreFactory stores, Configuration hadoop)
      throws IOException {
    if (hasCatalog()) {
      try (Table table = openCatalogTable(name, hadoop)) {
        return table.getLocation().toDirectory();
      }
    } else if (!catalogProperties.isEmpty()) {
      throw new CommandException("--catalog-option requires --catalog.");
    }
    Location directory = stores.resolveLocation(name).toDirectory();
    if (QUALIFIED_NAME.matcher(name).matches() && isEmpty(stores.openStore(directory), directory)) {
      throw new CommandException(
          "%1$s looks like the name of a table in a catalog. Specify --catalog, or write ./%1$s for a directory."
              .formatted(name));
    }
    return directory;
  }

  private static boolean isEmpty(FileStore store, Location directory) throws IOException {
    DirectoryListing children = store.listChildren(directory.key());
    return children.files().isEmpty() && children.directories().isEmpty();
  }
}
