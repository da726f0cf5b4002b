package dev.longshore.format.orc;

import dev.longshore.format.typed.SeekableFileStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.util.StreamWrapperFileSystem;

/** A path that opens as a given stream, because the ORC library accepts only paths. */
final class OrcPath extends Path {
  private static final long serialVersionUID = 1L;

  private final transient FileSystem files;

  OrcPath(SeekableFileStream bytes, Configuration conf) {
    super("it");
    this.files =
        new StreamWrapperFileSystem(
            new FSDataInputStream(new HadoopStream(bytes)), this, bytes.getLength(), conf);
  }

  @Override
  public FileSystem getFileSystem(Configuration conf) {
    return files;
  }

  private static final class HadoopStream extends FSInputStream {
    private final SeekableFileStream bytes;

    HadoopStream(SeekableFileStream bytes) {
      this.bytes = bytes;
    }

    @Override
    public void seek(long position) throws IOException {
      bytes.seek(position);
    }

    @Override
    public long getPos() {
      return bytes.getPosition();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() throws IOException {
      return bytes.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return bytes.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }
}
