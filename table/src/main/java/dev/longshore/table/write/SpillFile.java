package dev.longshore.table.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.longshore.format.value.MutableColumnVector;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;

/**
 * Rows in a temporary file, which is unlinked at once, so that no crash leaves it behind. A value
 * is its vector's kind, and then its word, its bytes, its fields or its elements.
 */
final class SpillFile implements Closeable {
  private static final int BUFFER_SIZE = 32 << 10;

  private final List<WriteField> fields;
  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
  private long rowCount;

  SpillFile(List<WriteField> fields) throws IOException {
    this.fields = fields;
    this.channel =
        FileChannel.open(
            Files.createTempFile("longshore-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
  }

  void appendRow(VectorBatch batch, int index) throws IOException {
    for (int column = 0; column < fields.size(); column++) {
      writeValue(fields.get(column), batch.vectors[column], batch.rows[column][index]);
    }
    rowCount++;
  }

  /** Sends all rows to {@code sink}. No row may be appended afterwards. */
  void replayRows(BatchSink sink) throws IOException {
    flushBuffer();
    channel.position(0);
    buffer.limit(0);
    RowBuffer rows = new RowBuffer(fields);
    for (long row = 0; row < rowCount; row++) {
      if (rows.commitRow(readFields(fields, rows.getStruct(), rows.getRowIndex()))) {
        rows.flushRows(sink);
      }
    }
    rows.flushRows(sink);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void writeValue(WriteField field, MutableColumnVector vector, int row)
      throws IOException {
    if (buffer.remaining() < ValueCopier.ROW_SIZE) {
      flushBuffer();
    }
    byte kind = vector.getKinds()[row];
    long word = vector.getWords()[row];
    buffer.put(kind);
    if (kind == MutableColumnVector.NUMBER) {
      buffer.putLong(word);
      writeFields(field.listVectorChildren(), vector, row);
    } else if (kind == MutableColumnVector.RANGE) {
      int start = (int) (word >>> Integer.SIZE);
      int end = start + (int) word;
      buffer.putInt(end - start);
      if (field.children().isEmpty()) {
        writeBytes(vector.getByteData(), start, end);
      } else {
        for (int element = start; element < end; element++) {
          writeFields(field.children(), vector, element);
        }
      }
    }
  }

  private void writeFields(List<WriteField> children, MutableColumnVector parent, int row)
      throws IOException {
    for (int index = 0; index < children.size(); index++) {
      writeValue(children.get(index), parent.getChild(index), row);
    }
  }

  private void writeBytes(byte[] bytes, int from, int to) throws IOException {
    int position = from;
    while (to - position > buffer.remaining()) {
      int length = buffer.remaining();
      buffer.put(bytes, position, length);
      position += length;
      flushBuffer();
    }
    buffer.put(bytes, position, to - position);
  }

  private void flushBuffer() throws IOException {
    buffer.flip();
    try {
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
    } catch (IOException e) {
      throw new IOException(
          "Cannot spill rows to java.io.tmpdir, %s: %s"
              .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
    buffer.clear();
  }

  /** Returns the bytes that the value takes in {@code vector}. */
  private long readValue(WriteField field, MutableColumnVector vector, int row) throws IOException {
    byte kind = fillBuffer(1).get();
    long size = ValueCopier.ROW_SIZE;
    if (kind == MutableColumnVector.NUMBER) {
      vector.setLong(row, fillBuffer(Long.BYTES).getLong());
      size += readFields(field.listVectorChildren(), vector, row);
    } else if (kind == MutableColumnVector.RANGE) {
      int length = fillBuffer(Integer.BYTES).getInt();
      if (field.children().isEmpty()) {
        readBytes(length, vector, row);
        return size + length;
      }
      int first = vector.getElementCount();
      for (int index = 0; index < length; index++) {
        size += readFields(field.children(), vector, vector.addElement());
      }
      vector.setElementsFrom(row, first);
    }
    return size;
  }

  private long readFields(List<WriteField> children, MutableColumnVector parent, int row)
      throws IOException {
    long size = 0;
    for (int index = 0; index < children.size(); index++) {
      size += readValue(children.get(index), parent.getChild(index), row);
    }
    return size;
  }

  private void readBytes(int length, MutableColumnVector vector, int row) throws IOException {
    if (length <= BUFFER_SIZE) {
      int start = fillBuffer(length).position();
      vector.setBytes(row, buffer.array(), start, start + length);
      buffer.position(start + length);
      return;
    }
    byte[] bytes = new byte[length];
    for (int position = 0; position < length; position += BUFFER_SIZE) {
      int partLength = Math.min(BUFFER_SIZE, length - position);
      fillBuffer(partLength).get(bytes, position, partLength);
    }
    vector.setBytes(row, bytes);
  }

  /** Returns the buffer, with at least {@code length} bytes remaining. */
  private ByteBuffer fillBuffer(int length) throws IOException {
    if (buffer.remaining() < length) {
      buffer.compact();
      while (buffer.position() < length) {
        if (channel.read(buffer) < 0) {
          throw new EOFException("A spill file is truncated");
        }
      }
      buffer.flip();
    }
    return buffer;
  }
}
