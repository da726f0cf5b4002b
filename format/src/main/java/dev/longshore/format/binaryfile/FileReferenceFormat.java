package dev.longshore.format.binaryfile;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.schema.StructTypes;
import java.net.URLConnection;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * {@code cloudFiles.format = file}: what the listing shows of each file, with no request for it.
 */
public final class FileReferenceFormat extends WholeFileFormat {
  private static final StructType REFERENCE_TYPE =
      StructTypes.EMPTY
          .add("uri", DataTypes.StringType)
          .add("offset", DataTypes.LongType)
          .add("size", DataTypes.LongType)
          .add("content_type", DataTypes.StringType)
          .add("checksum", DataTypes.StringType);

  public FileReferenceFormat() {
    super(
        "file",
        StructTypes.EMPTY
            .add("path", DataTypes.StringType)
            .add("size", DataTypes.LongType)
            .add("modification_time", DataTypes.TimestampType)
            .add("file", REFERENCE_TYPE));
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    return new WholeFileDecoders(
        selectReaders(
            spec,
            List.of(
                WholeFileFormat::getPath,
                input -> input.file().size(),
                WholeFileFormat::getModificationMicros,
                FileReferenceFormat::createReference)),
        /* readsContent= */ false);
  }

  private static InternalRow createReference(FileInput input) {
    FileInfo file = input.file();
    // The JDK takes the name for a URL, and would drop everything from a '#'.
    String name = Keys.getName(file.key()).replace('#', '_');
    @Nullable Object[] fields = {
      getPath(input),
      0L,
      file.size(),
      UTF8String.fromString(URLConnection.guessContentTypeFromName(name)),
      file.versionTag().isEmpty() ? null : UTF8String.fromString(file.versionTag())
    };
    return new GenericInternalRow(fields);
  }
}
