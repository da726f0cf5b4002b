package dev.longshore.table.commit.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * A table that stays at one version. Iceberg would otherwise retry a commit on a newer version, for
 * which neither the batch id nor the schema has been checked.
 */
record PinnedOperations(TableOperations delegate, TableMetadata current)
    implements TableOperations {
  /** Another commit followed the pinned version. */
  static final class StaleVersionException extends RuntimeException implements CleanableFailure {
    private static final long serialVersionUID = 1L;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    try {
      delegate.commit(base, metadata);
    } catch (CommitFailedException e) {
      throw new StaleVersionException();
    }
  }

  @Override
  public FileIO io() {
    return delegate.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return delegate.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return delegate.locationProvider();
  }
}
