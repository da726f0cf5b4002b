package dev.longshore.format.parquet;

import dev.longshore.format.typed.UnsupportedContentException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Function;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/**
 * Adds the codecs that the Parquet library lacks or decodes incorrectly: Brotli and raw LZ4.
 *
 * @param columnFinder returns a column of the open file that uses a codec
 */
public record ParquetCodecs(
    CompressionCodecFactory library, Function<CompressionCodecName, String> columnFinder)
    implements CompressionCodecFactory {
  /** A raw LZ4 block starts with at least one literal; Hadoop's framing starts with a length. */
  private static final int MIN_FIRST_LZ4_TOKEN = 0x10;

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return switch (codec) {
      case BROTLI -> (PageDecompressor) ParquetCodecs::decompressBrotli;
      case LZ4_RAW -> (PageDecompressor) ParquetCodecs::decompressRawLz4;
      // Older versions of Arrow and fastparquet wrote raw blocks under this name.
      case LZ4 ->
          (PageDecompressor)
              (page, size) ->
                  Byte.toUnsignedInt(page[0]) >= MIN_FIRST_LZ4_TOKEN
                      ? decompressRawLz4(page, size)
                      : getLibraryDecompressor(codec)
                          .decompress(BytesInput.from(page), size)
                          .toInputStream()
                          .readNBytes(size);
      default -> getLibraryDecompressor(codec);
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return library.getCompressor(codec);
  }

  @Override
  public void release() {
    library.release();
  }

  private BytesInputDecompressor getLibraryDecompressor(CompressionCodecName codec) {
    try {
      return library.getDecompressor(codec);
    } catch (BadConfigurationException e) {
      throw new UnsupportedContentException(
          "the column %s uses the codec %s, which is not on the class path"
              .formatted(columnFinder.apply(codec), codec),
          e);
    }
  }

  private static byte[] decompressBrotli(byte[] page, int size) throws IOException {
    try (InputStream content = new BrotliInputStream(new ByteArrayInputStream(page))) {
      return content.readNBytes(size);
    }
  }

  private static byte[] decompressRawLz4(byte[] page, int size) {
    return LZ4Factory.safeInstance().safeDecompressor().decompress(page, size);
  }

  @FunctionalInterface
  private interface PageDecompressor extends BytesInputDecompressor {
    byte[] decompressPage(byte[] page, int size) throws IOException;

    @Override
    default BytesInput decompress(BytesInput page, int size) throws IOException {
      byte[] content =
          size == 0 ? new byte[0] : decompressPage(page.toInputStream().readAllBytes(), size);
      if (content.length != size) {
        throw new IOException("a page has %d bytes instead of %d".formatted(content.length, size));
      }
      return BytesInput.from(content);
    }

    @Override
    default void decompress(ByteBuffer input, int inputSize, ByteBuffer output, int size)
        throws IOException {
      byte[] page = new byte[inputSize];
      input.get(page);
      output.put(decompress(BytesInput.from(page), size).toInputStream().readAllBytes());
    }

    @Override
    default void release() {}
  }
}
