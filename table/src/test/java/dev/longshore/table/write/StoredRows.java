package dev.longshore.table.write;

import dev.longshore.hadoop.FileSystems;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;

/**
 * Reads files with parquet-java's own record reader. Stored and expected values share one form:
 * lists for groups and collections, buffers for bytes, and unscaled integers for decimals.
 */
final class StoredRows {
  static final Configuration HADOOP = new Configuration();

  private StoredRows() {}

  static ParquetFileReader openFile(DataFile file) throws IOException {
    return ParquetFileReader.open(new LocalInputFile(Path.of("/" + file.location().key())));
  }

  static List<Object> readRows(List<DataFile> files) throws IOException {
    List<Object> rows = new ArrayList<>();
    for (DataFile file : files) {
      try (ParquetReader<Group> reader =
          ParquetReader.builder(new GroupReadSupport(), FileSystems.toPath(file.location()))
              .withConf(HADOOP)
              .usePageChecksumVerification()
              .build()) {
        for (Group row = reader.read(); row != null; row = reader.read()) {
          rows.add(convertGroup(row));
        }
      }
    }
    return rows;
  }

  /** Converts a value in Spark's internal representation. */
  static Object convertValue(Object value) {
    return switch (value) {
      case GenericInternalRow row -> Stream.of(row.values()).map(StoredRows::convertValue).toList();
      case ArrayData array -> convertElements(array);
      case MapData map -> convertElements(map.keyArray(), map.valueArray());
      case VariantVal variant ->
          List.of(ByteBuffer.wrap(variant.getValue()), ByteBuffer.wrap(variant.getMetadata()));
      case Decimal decimal -> decimal.toJavaBigDecimal().unscaledValue();
      case UTF8String text -> ByteBuffer.wrap(text.getBytes());
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case Byte number -> number.intValue();
      case Short number -> number.intValue();
      case null, default -> value;
    };
  }

  private static Object convertElements(ArrayData... parts) {
    return IntStream.range(0, parts[0].numElements())
        .mapToObj(index -> Stream.of(parts).map(part -> convertValue(part.array()[index])).toList())
        .toList();
  }

  private static Object convertGroup(Group group) {
    if (group.getType().getType(0).isRepetition(Type.Repetition.REPEATED)) {
      return IntStream.range(0, group.getFieldRepetitionCount(0))
          .mapToObj(index -> convertGroup(group.getGroup(0, index)))
          .toList();
    }
    Object[] fields = new Object[group.getType().getFieldCount()];
    Arrays.setAll(
        fields,
        field -> group.getFieldRepetitionCount(field) == 0 ? null : convertField(group, field));
    return Arrays.asList(fields);
  }

  private static Object convertField(Group group, int field) {
    Type type = group.getType().getType(field);
    if (!type.isPrimitive()) {
      return convertGroup(group.getGroup(field, 0));
    }
    Object value =
        switch (type.asPrimitiveType().getPrimitiveTypeName()) {
          case BOOLEAN -> group.getBoolean(field, 0);
          case INT32 -> group.getInteger(field, 0);
          case INT64 -> group.getLong(field, 0);
          case FLOAT -> group.getFloat(field, 0);
          case DOUBLE -> group.getDouble(field, 0);
          case FIXED_LEN_BYTE_ARRAY -> new BigInteger(group.getBinary(field, 0).getBytes());
          case BINARY, INT96 -> ByteBuffer.wrap(group.getBinary(field, 0).getBytes());
        };
    return type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
        ? new BigInteger(value.toString())
        : value;
  }
}
