package dev.longshore.table.commit;

import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.Location;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A table format. Each commits a replayed batch only once. */
public enum TableFormat {
  DELTA("_delta_log/"),
  ICEBERG("metadata/"),
  PARQUET("_spark_metadata/");

  private final String metadataDirectory;

  TableFormat(String metadataDirectory) {
    this.metadataDirectory = metadataDirectory;
  }

  /** Returns the format of the table in {@code directory}, which has these {@code children}. */
  public static Optional<TableFormat> detectFormat(Location directory, DirectoryListing children) {
    return Stream.of(values())
        .filter(format ->
            children.directories().contains(directory.resolve(format.metadataDirectory).key()))
        .findFirst();
  }

  /** Returns the subdirectory that identifies a table of this format. */
  public String getMetadataDirectory() {
    return metadataDirectory;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
