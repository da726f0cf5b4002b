package dev.longshore.format.parquet;

import dev.longshore.format.shim.SparkVersion;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.PrimitiveIterator;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/**
 * Re-encodes the pages of a row group that Spark's vectorized reader cannot decode: values in
 * {@code BYTE_STREAM_SPLIT} become {@code PLAIN}, and bit-packed levels become {@code RLE}. Values
 * in {@code DELTA_LENGTH_BYTE_ARRAY} also become {@code PLAIN} on Spark 3.5, whose early releases
 * misread them.
 */
record PageTranscoder(PageReadStore rowGroup) implements PageReadStore {
  private static final int LEVEL_BUFFER_BYTES = 1 << 12;

  @Override
  public long getRowCount() {
    return rowGroup.getRowCount();
  }

  @Override
  public Optional<PrimitiveIterator.OfLong> getRowIndexes() {
    return rowGroup.getRowIndexes();
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    return new ColumnPages(column, rowGroup.getPageReader(column));
  }

  private record ColumnPages(ColumnDescriptor column, PageReader pages) implements PageReader {
    @Override
    public DictionaryPage readDictionaryPage() {
      return pages.readDictionaryPage();
    }

    @Override
    public long getTotalValueCount() {
      return pages.getTotalValueCount();
    }

    @Override
    public DataPage readPage() {
      DataPage page = pages.readPage();
      try {
        if (page instanceof DataPageV1 v1 && needsTranscoding(v1)) {
          return transcodePage(v1);
        } else if (page instanceof DataPageV2 v2 && isUnsupported(v2.getDataEncoding())) {
          return DataPageV2.uncompressed(
              v2.getRowCount(),
              v2.getNullCount(),
              v2.getValueCount(),
              v2.getFirstRowIndex().orElse(-1L),
              v2.getRepetitionLevels(),
              v2.getDefinitionLevels(),
              Encoding.PLAIN,
              toPlain(v2.getDataEncoding(), v2.getData().toInputStream().readAllBytes()),
              v2.getStatistics());
        }
        return page;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private boolean needsTranscoding(DataPageV1 page) {
      return isUnsupported(page.getValueEncoding())
          || (column.getMaxDefinitionLevel() > 0 && page.getDlEncoding() != Encoding.RLE)
          || (column.getMaxRepetitionLevel() > 0 && page.getRlEncoding() != Encoding.RLE);
    }

    private DataPage transcodePage(DataPageV1 page) throws IOException {
      ByteBufferInputStream input = page.getBytes().toInputStream();
      int count = page.getValueCount();
      BytesInput repetitionLevels =
          transcodeLevels(
              page.getRlEncoding().getValuesReader(column, ValuesType.REPETITION_LEVEL),
              column.getMaxRepetitionLevel(),
              count,
              input);
      BytesInput definitionLevels =
          transcodeLevels(
              page.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL),
              column.getMaxDefinitionLevel(),
              count,
              input);
      boolean convertsValues = isUnsupported(page.getValueEncoding());
      byte[] values = input.readAllBytes();
      BytesInput bytes =
          BytesInput.concat(
              repetitionLevels,
              definitionLevels,
              convertsValues ? toPlain(page.getValueEncoding(), values) : BytesInput.from(values));
      return new DataPageV1(
          bytes,
          count,
          Math.toIntExact(bytes.size()),
          page.getFirstRowIndex().orElse(-1L),
          page.getIndexRowCount().orElse(-1),
          page.getStatistics(),
          Encoding.RLE,
          Encoding.RLE,
          convertsValues ? Encoding.PLAIN : page.getValueEncoding());
    }

    private static BytesInput transcodeLevels(
        ValuesReader levels, int maxLevel, int count, ByteBufferInputStream input)
        throws IOException {
      if (maxLevel == 0) {
        return BytesInput.empty();
      }
      levels.initFromPage(count, input);
      try (var encoder =
          new RunLengthBitPackingHybridEncoder(
              BytesUtils.getWidthFromMaxInt(maxLevel),
              LEVEL_BUFFER_BYTES,
              LEVEL_BUFFER_BYTES,
              new HeapByteBufferAllocator())) {
        for (int index = 0; index < count; index++) {
          encoder.writeInt(levels.readInteger());
        }
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        encoder.toBytes().writeAllTo(encoded);
        return BytesInput.concat(
            BytesInput.fromInt(encoded.size()), BytesInput.from(encoded.toByteArray()));
      }
    }

    private static boolean isUnsupported(Encoding encoding) {
      return encoding == Encoding.BYTE_STREAM_SPLIT
          || (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY
              && !SparkVersion.CURRENT.isAtLeast(4, 0));
    }

    private BytesInput toPlain(Encoding encoding, byte[] values) throws IOException {
      if (values.length == 0) {
        return BytesInput.empty();
      } else if (encoding == Encoding.BYTE_STREAM_SPLIT) {
        return interleaveBytes(values);
      }
      // The header has the block size, the number of miniblocks and the number of values.
      InputStream header = new ByteArrayInputStream(values);
      BytesUtils.readUnsignedVarInt(header);
      BytesUtils.readUnsignedVarInt(header);
      int count = BytesUtils.readUnsignedVarInt(header);
      ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
      reader.initFromPage(count, ByteBufferInputStream.wrap(ByteBuffer.wrap(values)));
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      for (int index = 0; index < count; index++) {
        byte[] value = reader.readBytes().getBytesUnsafe();
        BytesInput.fromInt(value.length).writeAllTo(plain);
        plain.write(value);
      }
      return BytesInput.from(plain.toByteArray());
    }

    /** {@code streams} holds byte 0 of every value, then byte 1 of every value, and so on. */
    private BytesInput interleaveBytes(byte[] streams) {
      int width =
          switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            default -> column.getPrimitiveType().getTypeLength();
          };
      int count = streams.length / width;
      byte[] values = new byte[streams.length];
      for (int stream = 0; stream < width; stream++) {
        for (int index = 0; index < count; index++) {
          values[index * width + stream] = streams[stream * count + index];
        }
      }
      return BytesInput.from(values);
    }
  }
}
