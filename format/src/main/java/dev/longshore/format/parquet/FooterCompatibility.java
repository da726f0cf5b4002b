package dev.longshore.format.parquet;

import dev.longshore.format.shim.SparkVersion;
import dev.longshore.format.typed.SeekableFileStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Adapts a footer to an older Parquet library, which fails on annotations that it does not know and
 * drops that of the null type. Reserved field IDs replace the annotations that matter.
 */
final class FooterCompatibility {
  private static final int NULL_TYPE_ID = Integer.MIN_VALUE;
  private static final int FLOAT16_ID = Integer.MIN_VALUE + 1;

  /** The footer's length and the magic number. */
  private static final int TRAILER_LENGTH = 8;

  private FooterCompatibility() {}

  /** Opens a file, with a rewritten footer if the library needs one. */
  static ParquetFileReader openFile(SeekableFileStream stream, ParquetReadOptions options)
      throws IOException {
    ParquetFileReader reader;
    try {
      reader = new ParquetFileReader(new ParquetInputFile(stream), options);
    } catch (NullPointerException unknownAnnotation) {
      return openWithRewrittenFooter(stream, options);
    }
    if (SparkVersion.CURRENT.isAtLeast(4, 1) || !mayHaveNullType(reader)) {
      return reader;
    }
    reader.close();
    return openWithRewrittenFooter(stream, options);
  }

  /** Returns the name of the annotation that {@code leaf} has in the file. */
  static String getAnnotationName(PrimitiveType leaf) {
    return switch (leaf.getId() == null ? 0 : leaf.getId().intValue()) {
      case NULL_TYPE_ID -> "UNKNOWN";
      case FLOAT16_ID -> "FLOAT16";
      default -> String.valueOf(leaf.getLogicalTypeAnnotation());
    };
  }

  private static boolean mayHaveNullType(ParquetFileReader reader) {
    return reader.getFileMetaData().getFileDecryptor() == null
        && reader.getRowGroups().stream()
            .limit(1)
            .flatMap(rowGroup -> rowGroup.getColumns().stream())
            .anyMatch(chunk ->
                chunk.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT32
                    && chunk.getPrimitiveType().getLogicalTypeAnnotation() == null
                    && !chunk.getStatistics().hasNonNullValue());
  }

  private static ParquetFileReader openWithRewrittenFooter(
      SeekableFileStream stream, ParquetReadOptions options) throws IOException {
    long trailerStart = stream.getLength() - TRAILER_LENGTH;
    stream.seek(trailerStart);
    ByteBuffer trailer =
        ByteBuffer.wrap(stream.readNBytes(TRAILER_LENGTH)).order(ByteOrder.LITTLE_ENDIAN);
    long footerStart = trailerStart - trailer.getInt(0);
    stream.seek(footerStart);
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(stream.readAllBytes()));
    for (SchemaElement element : footer.getSchema()) {
      if (element.isSetLogicalType() && element.getLogicalType().isSetUNKNOWN()) {
        element.setField_id(NULL_TYPE_ID);
      } else if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
        element.unsetLogicalType();
        // FLOAT16 is the only annotation for two bytes that an older library lacks.
        if (element.getType_length() == Short.BYTES) {
          element.setField_id(FLOAT16_ID);
        }
      }
    }
    ByteArrayOutputStream tail = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, tail);
    tail.write(trailer.putInt(0, tail.size()).array());
    stream.replaceTail(footerStart, tail.toByteArray());
    return new ParquetFileReader(new ParquetInputFile(stream), options);
  }
}
