package dev.longshore.table.commit.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.table.write.PartitionField;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** Partitions by one of Iceberg's transforms, such as identity, day or bucket. */
record TransformPartitionField(
    String name,
    List<String> sourcePath,
    Type sourceType,
    Transform<Object, Object> transform,
    SerializableFunction<Object, Object> function)
    implements PartitionField {

  static PartitionField of(Schema schema, org.apache.iceberg.PartitionField field) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<String> path = new ArrayList<>();
    for (Integer id = field.sourceId(); id != null; id = parents.get(id)) {
      path.add(0, schema.findField(id).name());
    }
    Type type = schema.findType(field.sourceId());
    @SuppressWarnings("unchecked") // The values have the class that the source type implies.
    Transform<Object, Object> transform = (Transform<Object, Object>) field.transform();
    return new TransformPartitionField(field.name(), path, type, transform, transform.bind(type));
  }

  @Override
  public List<String> getSourcePath() {
    return sourcePath;
  }

  @Override
  public @Nullable Object applyTransform(@Nullable Object sourceValue) {
    Object value = function.apply(IcebergFields.toIcebergValue(sourceType, sourceValue));
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    }
    return value instanceof CharSequence text ? text.toString() : value;
  }

  @Override
  public String formatDirectory(@Nullable Object partitionValue) {
    Type type = transform.getResultType(sourceType);
    String text = transform.toHumanString(type, IcebergFields.toIcebergValue(type, partitionValue));
    return URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(text, UTF_8);
  }
}
