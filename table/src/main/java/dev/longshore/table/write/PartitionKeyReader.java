package dev.longshore.table.write;

import dev.longshore.format.value.MutableColumnVector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes partition keys: lists of partition values, with binary values wrapped for equality. */
final class PartitionKeyReader {
  private final List<Source> sources = new ArrayList<>();

  /** {@code indexes} lead from the table's columns, through structs, to {@code field}. */
  private record Source(
      PartitionField partition, int[] indexes, WriteField field, ScalarKind kind) {}

  PartitionKeyReader(WriteSpec spec) {
    for (PartitionField partition : spec.partitionFields()) {
      List<String> path = partition.getSourcePath();
      int[] indexes = new int[path.size()];
      List<WriteField> fields = spec.fields();
      for (int depth = 0; depth < indexes.length; depth++) {
        indexes[depth] = fields.stream().map(WriteField::name).toList().indexOf(path.get(depth));
        WriteField field = fields.get(indexes[depth]);
        fields = field.children();
        if (depth == indexes.length - 1) {
          sources.add(new Source(partition, indexes, field, ScalarKind.of(field.type())));
        }
      }
    }
  }

  /** Returns whether all rows of {@code batch} are known to have one key. */
  @SuppressWarnings("ReferenceEquality") // The shared array marks a constant column.
  boolean hasConstantKey(VectorBatch batch) {
    for (Source source : sources) {
      if (batch.rows[source.indexes()[0]] != VectorBatch.CONSTANT_ROWS) {
        return false;
      }
    }
    return true;
  }

  List<@Nullable Object> readKey(VectorBatch batch, int index) {
    @Nullable Object[] key = new Object[sources.size()];
    for (int position = 0; position < key.length; position++) {
      Source source = sources.get(position);
      Object value = source.partition().applyTransform(readSourceValue(source, batch, index));
      // A column that is stored is checked when it is encoded.
      if (value == null
          && source.partition() instanceof HivePartitionField
          && !source.field().isNullable()) {
        throw FieldShredder.createNullError(source.field().name());
      }
      key[position] = value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
    return Arrays.asList(key);
  }

  @SuppressWarnings("ByteBufferBackingArray") // readKey wraps whole arrays.
  static List<@Nullable Object> toPartitionValues(List<@Nullable Object> key) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object value : key) {
      values.add(value instanceof ByteBuffer bytes ? bytes.array() : value);
    }
    return values;
  }

  /** Returns a relative path that is empty or ends with a slash. */
  String formatDirectory(List<@Nullable Object> partitionValues) {
    StringBuilder directory = new StringBuilder();
    for (int position = 0; position < sources.size(); position++) {
      directory.append(
          sources.get(position).partition().formatDirectory(partitionValues.get(position)));
      directory.append('/');
    }
    return directory.toString();
  }

  private static @Nullable Object readSourceValue(Source source, VectorBatch batch, int index) {
    int[] indexes = source.indexes();
    MutableColumnVector vector = batch.vectors[indexes[0]];
    int row = batch.rows[indexes[0]][index];
    for (int depth = 1; depth < indexes.length && !vector.isNullAt(row); depth++) {
      vector = vector.getChild(indexes[depth]);
    }
    return vector.isNullAt(row)
        ? null
        : ScalarValues.readValue(vector, row, source.field().type(), source.kind());
  }
}
