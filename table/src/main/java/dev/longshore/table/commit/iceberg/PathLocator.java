package dev.longshore.table.commit.iceberg;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.MetadataFiles;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;

/** Locates a table that has no catalog. */
record PathLocator(Location root, MetadataFiles files) implements TableLocator {
  @Override
  public Location getLocation() {
    return root;
  }

  @Override
  public Optional<TableOperations> loadOperations() {
    PathOperations operations = new PathOperations(root, files);
    return operations.refresh() == null ? Optional.empty() : Optional.of(operations);
  }

  @Override
  public Transaction beginCreation(
      Schema schema, PartitionSpec spec, Map<String, String> properties) {
    String path = root.toString().replaceFirst("/$", "");
    return Transactions.createTableTransaction(
        path,
        new PathOperations(root, files),
        TableMetadata.newTableMetadata(schema, spec, path, properties));
  }

  @Override
  public RuntimeException translateFailure(RuntimeException failure) {
    return failure;
  }

  @Override
  public void close() {}
}
