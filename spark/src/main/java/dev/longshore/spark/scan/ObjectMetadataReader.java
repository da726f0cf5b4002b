package dev.longshore.spark.scan;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.shim.ScalaCollections.SerializableFunction;
import dev.longshore.format.shim.Spark4Only;
import dev.longshore.format.shim.SparkCloudFilesException;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.shim.VariantWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Maps {@code _metadata.file_path} to {@code _object_metadata}. Each task has its own copy. */
public final class ObjectMetadataReader
    implements SerializableFunction<@Nullable String, @Nullable Row> {
  public static final String COLUMN = "_object_metadata";

  private static final long serialVersionUID = 1L;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final boolean HAS_VARIANT = SparkVersion.CURRENT.isAtLeast(4, 0);

  /** After a join or a shuffle, the rows of several files are interleaved. */
  private static final int MAX_CACHED_FILES = 10_000;

  private final SourceFileIo fileIo;
  private transient @Nullable Map<String, Optional<Row>> rowsByPath;

  public ObjectMetadataReader(SourceFileIo fileIo) {
    this.fileIo = fileIo;
  }

  /** The maps are JSON strings on Spark 3.5, which has no {@code VARIANT}. */
  public static StructType getType() {
    DataType properties = DataType.fromDDL(HAS_VARIANT ? "VARIANT" : "STRING");
    return new StructType()
        .add("mime_type", DataTypes.StringType)
        .add("etag", DataTypes.StringType)
        .add("user_metadata", properties)
        .add("system_metadata", properties)
        .add("tags", properties);
  }

  @Override
  public synchronized @Nullable Row apply(@Nullable String filePath) {
    if (filePath == null) {
      return null;
    }
    if (rowsByPath == null) {
      rowsByPath = new LinkedHashMap<>();
    } else if (rowsByPath.size() > MAX_CACHED_FILES) {
      rowsByPath.remove(rowsByPath.keySet().iterator().next());
    }
    return rowsByPath.computeIfAbsent(filePath, this::readRow).orElse(null);
  }

  private Optional<Row> readRow(String filePath) {
    try {
      FileStore store = fileIo.getSplitOpener().store();
      ObjectMetadata metadata =
          store.readObjectMetadata(MetadataField.toKey(store.getRoot(), filePath)).orElse(null);
      return metadata == null
          ? Optional.empty()
          : Optional.of(
              RowFactory.create(
                  metadata.mimeType(),
                  metadata.etag(),
                  toColumnValue(metadata.userMetadata()),
                  toColumnValue(metadata.systemMetadata()),
                  toColumnValue(metadata.tags())));
    } catch (IOException e) {
      throw SparkCloudFilesException.from(
          new CloudFilesException(
              ErrorCode.CF_FAILED_TO_READ_FILE,
              "Cannot read the _object_metadata of %s: %s. Run the query again."
                  .formatted(filePath, e.getMessage()),
              e));
    }
  }

  private static @Nullable Object toColumnValue(@Nullable Map<String, String> properties)
      throws IOException {
    if (properties == null) {
      return null;
    }
    String json = JSON.writeValueAsString(new TreeMap<>(properties));
    return HAS_VARIANT ? toVariant(json) : json;
  }

  @Spark4Only
  private static Object toVariant(String json) throws IOException {
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      VariantBytes bytes = VariantWriter.fromJson(parser, false);
      return new VariantVal(bytes.value(), bytes.metadata());
    }
  }
}
