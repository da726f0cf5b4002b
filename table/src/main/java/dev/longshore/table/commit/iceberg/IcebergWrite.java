package dev.longshore.table.commit.iceberg;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.write.FileConvention;
import dev.longshore.table.write.PartitionField;
import dev.longshore.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.types.StructType;

/**
 * A write whose data files have the field ids of {@code schema} and the partitions of {@code
 * partitionSpec}.
 */
record IcebergWrite(
    List<String> partitionBy, Schema schema, PartitionSpec partitionSpec, WriteSpec spec)
    implements PreparedWrite {

  /**
   * @param table the table as the commit will leave it
   */
  static IcebergWrite of(
      Location root,
      Table table,
      StructType columns,
      List<String> partitionBy,
      MetadataFiles files) {
    List<PartitionField> partitionFields = new ArrayList<>();
    for (var field : table.spec().fields()) {
      if (field.transform() instanceof UnknownTransform
          || table.schema().findField(field.sourceId()) == null) {
        throw TableErrors.createUnsupportedFeatureError(root, "the partition field " + field);
      }
      partitionFields.add(TransformPartitionField.of(table.schema(), field));
    }
    Map<String, String> properties = table.properties();
    String dataPath = properties.get(TableProperties.WRITE_DATA_LOCATION);
    WriteSpec spec =
        WriteSpec.of(
                dataPath == null ? root.resolve("data/") : files.parsePath(dataPath).toDirectory(),
                columns,
                IcebergFields.listWriteFields(table.schema().asStruct()),
                partitionFields,
                FileConvention.ICEBERG)
            .withCodec(
                properties.getOrDefault(
                    TableProperties.PARQUET_COMPRESSION, WriteSpec.DEFAULT_CODEC))
            .withTargetFileSize(
                PropertyUtil.propertyAsLong(
                    properties,
                    TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                    WriteSpec.DEFAULT_TARGET_FILE_SIZE));
    return new IcebergWrite(partitionBy, table.schema(), table.spec(), spec);
  }

  @Override
  public WriteSpec getWriteSpec() {
    return spec;
  }

  /** Returns whether the data files are valid in {@code table}. */
  boolean matchesTable(Table table) {
    return table.schema().asStruct().equals(schema.asStruct())
        && table.spec().fields().equals(partitionSpec.fields());
  }
}
