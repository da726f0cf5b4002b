package dev.longshore.table.write.page;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * Compresses from array to array. parquet-java's compressor copies each page through two direct
 * buffers and a stream. A result is valid until the next call.
 */
public final class SnappyPageCompressor implements BytesInputCompressor {
  private final ByteSink output = new ByteSink();

  @Override
  @SuppressWarnings("deprecation") // The replacement of toByteBuffer copies the page.
  public BytesInput compress(BytesInput page) throws IOException {
    ByteBuffer input = page.toByteBuffer();
    int length = input.remaining();
    output.clear();
    byte[] target = output.reserveBytes(Snappy.maxCompressedLength(length));
    output.size =
        Snappy.compress(input.array(), input.arrayOffset() + input.position(), length, target, 0);
    return output.toBytesInput();
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.SNAPPY;
  }

  @Override
  public void release() {}
}
