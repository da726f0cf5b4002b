package dev.longshore.table.commit.iceberg;

import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;

/** Finds or creates one Iceberg table, by path or in a catalog. */
interface TableLocator extends Closeable {
  /** Returns the same directory before and after the table is created. */
  Location getLocation();

  /** Returns a new handle on each call; empty if the table does not exist. */
  Optional<TableOperations> loadOperations();

  /** Throws if the table with this {@code metadata} is not the one at {@link #getLocation}. */
  default void checkLocation(TableMetadata metadata) {}

  /** Returns a transaction whose commit creates the table. */
  Transaction beginCreation(Schema schema, PartitionSpec spec, Map<String, String> properties);

  /** Returns {@code failure} in a form that a user may see. */
  RuntimeException translateFailure(RuntimeException failure);
}
