package dev.longshore.format.binaryfile;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.schema.StructTypes;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** {@code cloudFiles.format = binaryFile}. */
public final class BinaryFileFormat extends WholeFileFormat {
  static final String MAX_LENGTH = "spark.sql.sources.binaryFile.maxLength";

  /** The longest array that a row can hold beside its other columns. */
  private static final int MAX_CONTENT_LENGTH = Integer.MAX_VALUE - (64 << 10);

  public BinaryFileFormat() {
    super(
        "binaryFile",
        StructTypes.EMPTY
            .add("path", DataTypes.StringType)
            .add("modificationTime", DataTypes.TimestampType)
            .add("length", DataTypes.LongType)
            .add("content", DataTypes.BinaryType));
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    int maxLength =
        Math.min(
            MAX_CONTENT_LENGTH,
            Integer.parseInt(settings.get(MAX_LENGTH, String.valueOf(Integer.MAX_VALUE))));
    return new WholeFileDecoders(
        selectReaders(
            spec,
            List.of(
                WholeFileFormat::getPath,
                WholeFileFormat::getModificationMicros,
                input -> input.file().size(),
                input -> readContent(input, maxLength))),
        /* readsContent= */ true);
  }

  private static byte[] readContent(FileInput input, int maxLength) throws IOException {
    long size = input.file().size();
    if (size > maxLength) {
      throw new CloudFilesException(
          ErrorCode.CF_RECORD_TOO_LARGE,
          "%s has %d bytes, and a row holds %d (see %s). Do not select content, or exclude the file with %s."
              .formatted(
                  input.location(), size, maxLength, MAX_LENGTH, SourceOptions.PATH_GLOB_FILTER));
    }
    byte[] content = input.getPrefetchedBytes();
    if (content == null) {
      content = new byte[(int) size];
      try (InputStream stored = input.openAt(0)) {
        new DataInputStream(stored).readFully(content);
      }
    }
    return content;
  }
}
