package dev.longshore.table.write;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One component of a partition key. Values have the classes that {@link DataFile} lists. */
public interface PartitionField extends Serializable {
  /** Returns the logical names that lead from the table to the source field, through structs. */
  List<String> getSourcePath();

  /** Returns the partition value for a value of the source field. */
  @Nullable Object applyTransform(@Nullable Object sourceValue);

  /** Returns the escaped name of the directory for a partition value, such as {@code day=3}. */
  String formatDirectory(@Nullable Object partitionValue);
}
