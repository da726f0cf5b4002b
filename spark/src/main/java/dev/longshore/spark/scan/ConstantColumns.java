package dev.longshore.spark.scan;

import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.schema.PartitionColumns;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The columns that are constant within a file: partition values and metadata. */
final class ConstantColumns {
  private final PartitionColumns partitions;
  private final Location root;
  private final List<Getter> getters = new ArrayList<>();

  private interface Getter {
    @Nullable Object getValue(FileSplit split, @Nullable String archiveEntry);
  }

  ConstantColumns(List<String> names, PartitionColumns partitions, Location root) {
    this.partitions = partitions;
    this.root = root;
    names.forEach(name -> getters.add(createGetter(name)));
  }

  static boolean isConstantColumn(String name, PartitionColumns partitions) {
    return partitions.getNames().contains(name) || MetadataField.ofColumn(name).isPresent();
  }

  InternalRow getValues(FileSplit split, @Nullable String archiveEntry) {
    @Nullable Object[] values = new Object[getters.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = getters.get(i).getValue(split, archiveEntry);
    }
    return new GenericInternalRow(values);
  }

  private Getter createGetter(String name) {
    int ordinal = partitions.getNames().indexOf(name);
    if (ordinal < 0) {
      MetadataField field = MetadataField.ofColumn(name).orElseThrow();
      return (split, archiveEntry) -> field.getValue(root, split, archiveEntry);
    }
    DataType type = partitions.getSchema().fields()[ordinal].dataType();
    return (split, archiveEntry) -> partitions.getValues(split.file().key()).get(ordinal, type);
  }
}
