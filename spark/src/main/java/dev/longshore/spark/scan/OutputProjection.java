package dev.longshore.spark.scan;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.schema.PartitionColumns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Maps each required column to the decoder or to a constant column.
 *
 * @param decoded the columns that the decoder returns
 * @param constant the {@link ConstantColumns}
 */
record OutputProjection(StructType required, StructType decoded, StructType constant)
    implements Serializable {
  static OutputProjection of(StructType required, PartitionColumns partitions) {
    Map<Boolean, List<StructField>> columns =
        Stream.of(required.fields())
            .collect(
                Collectors.partitioningBy(
                    field -> ConstantColumns.isConstantColumn(field.name(), partitions)));
    return new OutputProjection(
        required,
        DataTypes.createStructType(requireNonNull(columns.get(false))),
        DataTypes.createStructType(requireNonNull(columns.get(true))));
  }

  /** Returns each required column's index in the decoded columns followed by the constant ones. */
  int[] getOrdinals() {
    List<String> constantNames = List.of(constant.fieldNames());
    int[] ordinals = new int[required.fields().length];
    int nextDecoded = 0;
    int nextConstant = decoded.fields().length;
    for (int i = 0; i < ordinals.length; i++) {
      ordinals[i] =
          constantNames.contains(required.fields()[i].name()) ? nextConstant++ : nextDecoded++;
    }
    return ordinals;
  }
}
