package dev.longshore.format.archive;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** A private temporary file with a random name. On Unix it is unlinked as soon as it is open. */
public final class SpillFile implements Closeable {
  private final FileChannel channel;

  public SpillFile() throws IOException {
    channel =
        FileChannel.open(Files.createTempFile("longshore-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
  }

  public void appendBytes(InputStream content) throws IOException {
    content.transferTo(Channels.newOutputStream(channel));
  }

  public FileChannel getChannel() {
    return channel;
  }

  /** The content, which must be under 2 GB. The buffer outlives this file. */
  public ByteBuffer mapContent() throws IOException {
    return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
  }

  /** Opens a stream with a position of its own, which needs no closing. */
  InputStream openAt(long offset) {
    return new InputStream() {
      private long position = offset;

      @Override
      public int read() throws IOException {
        byte[] single = new byte[1];
        return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
      }

      @Override
      public int read(byte[] target, int start, int length) throws IOException {
        int count = channel.read(ByteBuffer.wrap(target, start, length), position);
        position += Math.max(0, count);
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
