package dev.longshore.spark.scan;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FilePaths;
import dev.longshore.format.scan.FileSplit;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.FileSourceGeneratedMetadataStructField$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The fields of {@code _metadata}. Spark would fill them from the scan task's synthetic file, so
 * they are declared as generated: Spark then requests them from the reader as columns with internal
 * names.
 */
public enum MetadataField {
  FILE_PATH(DataTypes.StringType),
  FILE_NAME(DataTypes.StringType),
  FILE_SIZE(DataTypes.LongType),
  FILE_BLOCK_START(DataTypes.LongType),
  FILE_BLOCK_LENGTH(DataTypes.LongType),
  FILE_MODIFICATION_TIME(DataTypes.TimestampType),
  ARCHIVE_ENTRY(DataTypes.StringType);

  @SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable.
  private final DataType type;

  MetadataField(DataType type) {
    this.type = type;
  }

  public static List<StructField> getStructFields() {
    return Stream.of(values())
        .map(field ->
            FileSourceGeneratedMetadataStructField$.MODULE$.apply(
                field.name().toLowerCase(Locale.ROOT),
                field.getColumnName(),
                field.type,
                field == ARCHIVE_ENTRY))
        .toList();
  }

  static Optional<MetadataField> ofColumn(String name) {
    return Stream.of(values()).filter(field -> field.getColumnName().equals(name)).findFirst();
  }

  private String getColumnName() {
    return "_cloud_files_metadata_" + name().toLowerCase(Locale.ROOT);
  }

  /** Whether the listing determines the value, so that a filter on it can prune files. */
  boolean isKnownBeforeSplitting() {
    return this != FILE_BLOCK_START && this != FILE_BLOCK_LENGTH && this != ARCHIVE_ENTRY;
  }

  @Nullable Object getValue(Location root, FileSplit split, @Nullable String archiveEntry) {
    FileInfo file = split.file();
    return switch (this) {
      case FILE_PATH -> UTF8String.fromString(FilePaths.toFilePath(root, file.key()));
      case FILE_NAME -> UTF8String.fromString(FilePaths.encodePath(Keys.getName(file.key())));
      case FILE_SIZE -> file.size();
      case FILE_BLOCK_START -> split.start();
      case FILE_BLOCK_LENGTH -> split.getLength();
      case FILE_MODIFICATION_TIME -> file.modificationTime() * 1000;
      case ARCHIVE_ENTRY -> UTF8String.fromString(archiveEntry);
    };
  }

  /** The value of {@code input_file_name()}, which has {@code //} even for an empty authority. */
  static String getInputFileName(Location root, FileInfo file) {
    return root.scheme() + "://" + root.authority() + "/" + FilePaths.encodePath(file.key());
  }

  /** The inverse of {@link #FILE_PATH}. */
  static String toKey(Location root, String filePath) {
    String encodedKey = filePath.substring(root.withKey("").toString().length());
    return URI.create("file:///" + encodedKey).getPath().substring(1);
  }
}
