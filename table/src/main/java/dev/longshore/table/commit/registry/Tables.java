package dev.longshore.table.commit.registry;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.delta.DeltaTable;
import dev.longshore.table.commit.filesink.FileSinkTable;
import dev.longshore.table.commit.iceberg.IcebergTable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** Opens tables. Opening one writes nothing, and loads only the library of its format. */
public final class Tables {
  private static final String DELTA_PACKAGE = "io.delta:delta-spark_4.1_2.13:4.4.1";
  private static final String ICEBERG_PACKAGE =
      "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0";

  private Tables() {}

  /** Opens the table in {@code directory}, which need not exist yet. */
  public static Table openTable(TableFormat format, Location directory, FileStoreFactory stores)
      throws IOException {
    MetadataFiles files = new MetadataFiles(stores);
    return switch (format) {
      case DELTA -> openWithLibrary(DELTA_PACKAGE, () -> new DeltaTable(directory, files));
      case ICEBERG ->
          openWithLibrary(ICEBERG_PACKAGE, () -> IcebergTable.openByPath(directory, files));
      case PARQUET -> new FileSinkTable(directory, files);
    };
  }

  /** Returns the format of the table in {@code directory}; empty if there is none. */
  public static Optional<TableFormat> detectFormat(Location directory, FileStoreFactory stores)
      throws IOException {
    Location root = directory.toDirectory();
    return TableFormat.detectFormat(root, stores.openStore(root).listChildren(root.key()));
  }

  /**
   * Opens an Iceberg table of a catalog. The table need not exist yet.
   *
   * @param name {@code namespace.table}
   * @param properties Iceberg's catalog properties, with {@code uri}; for JDBC also with {@code
   *     warehouse} and the catalog's {@code name}
   */
  public static Table openCatalogTable(
      String name, Map<String, String> properties, Configuration hadoop) throws IOException {
    MetadataFiles files = new MetadataFiles(new HadoopFileStoreFactory(hadoop, Options.NONE));
    return openWithLibrary(
        ICEBERG_PACKAGE, () -> IcebergTable.openInCatalog(name, properties, files));
  }

  private static Table openWithLibrary(String coordinates, Supplier<Table> opener) {
    try {
      return opener.get();
    } catch (NoClassDefFoundError e) {
      throw new CloudFilesException(
          ErrorCode.CF_TABLE_LIBRARY_MISSING,
          "Cannot open the table, because the class %s is missing. Pass --packages %s to spark-submit, or the equivalent for your Spark."
              .formatted(e.getMessage(), coordinates),
          e);
    }
  }
}
