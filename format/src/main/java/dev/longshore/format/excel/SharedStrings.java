package dev.longshore.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.archive.SpillFile;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The table of strings that the cells of an {@code .xlsx} file refer to. A large one is mapped from
 * a temporary file, so that it takes no heap.
 *
 * @param offsets where each string starts in {@code text}, and where the last one ends
 */
record SharedStrings(ByteBuffer text, ByteBuffer offsets) {
  static final SharedStrings EMPTY =
      new SharedStrings(ByteBuffer.allocate(0), ByteBuffer.allocate(Integer.BYTES));

  static SharedStrings readTable(XmlPart part, boolean includesPhonetics) throws IOException {
    try (SpillingBuffer text = new SpillingBuffer();
        SpillingBuffer offsets = new SpillingBuffer()) {
      ByteBuffer offset = ByteBuffer.allocate(Integer.BYTES);
      offsets.appendBytes(offset.array());
      while (part.nextElement()) {
        if (part.getName().equals("si")) {
          text.appendBytes(RichText.readString(part, includesPhonetics).getBytes(UTF_8));
          offsets.appendBytes(offset.putInt(0, (int) text.totalLength).array());
        }
      }
      return new SharedStrings(text.finishBuffer(), offsets.finishBuffer());
    }
  }

  byte[] getString(int index) throws CorruptFileException {
    if (index < 0 || index >= offsets.limit() / Integer.BYTES - 1) {
      throw new CorruptFileException(
          "a cell refers to the shared string %d, which does not exist".formatted(index), null);
    }
    int start = offsets.getInt(index * Integer.BYTES);
    byte[] bytes = new byte[offsets.getInt((index + 1) * Integer.BYTES) - start];
    text.get(start, bytes);
    return bytes;
  }

  private static final class SpillingBuffer implements Closeable {
    private static final int MAX_HEAP_BYTES = 8 << 20;

    private byte[] buffer = new byte[1024];
    private int length;
    private long totalLength;
    private @Nullable SpillFile file;

    void appendBytes(byte[] bytes) throws IOException {
      totalLength += bytes.length;
      if (totalLength > Integer.MAX_VALUE) {
        throw new CorruptFileException("its shared strings exceed 2 GB", null);
      } else if (length + bytes.length > MAX_HEAP_BYTES) {
        spillBuffer();
      }
      if (length + bytes.length > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, length + bytes.length));
      }
      System.arraycopy(bytes, 0, buffer, length, bytes.length);
      length += bytes.length;
    }

    ByteBuffer finishBuffer() throws IOException {
      return file == null ? ByteBuffer.wrap(buffer, 0, length) : spillBuffer().mapContent();
    }

    @Override
    public void close() throws IOException {
      if (file != null) {
        file.close();
      }
    }

    private SpillFile spillBuffer() throws IOException {
      file = file == null ? new SpillFile() : file;
      file.appendBytes(new ByteArrayInputStream(buffer, 0, length));
      length = 0;
      return file;
    }
  }
}
