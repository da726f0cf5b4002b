package dev.longshore.format.archive;

import dev.longshore.format.typed.SeekableFileStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.function.LongConsumer;

/** A file as the channel that the zip library requires. It reads into heap buffers only. */
final class ReadOnlyChannel implements SeekableByteChannel {
  private final SeekableFileStream stream;
  private LongConsumer totalListener;
  private long totalBytes;

  /** {@code totalListener} receives the number of bytes read so far, after each read. */
  ReadOnlyChannel(SeekableFileStream stream, LongConsumer totalListener) {
    this.stream = stream;
    this.totalListener = totalListener;
  }

  void removeListener() {
    totalListener = total -> {};
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    int count =
        stream.read(target.array(), target.arrayOffset() + target.position(), target.remaining());
    if (count > 0) {
      target.position(target.position() + count);
      totalBytes += count;
      totalListener.accept(totalBytes);
    }
    return count;
  }

  @Override
  public long position() {
    return stream.getPosition();
  }

  @Override
  public SeekableByteChannel position(long offset) throws IOException {
    stream.seek(offset);
    return this;
  }

  @Override
  public long size() {
    return stream.getLength();
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
