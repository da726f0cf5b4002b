package dev.longshore.format.parquet;

import dev.longshore.format.typed.SeekableFileStream;
import java.io.IOException;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Adapts a file to the Parquet library. */
record ParquetInputFile(SeekableFileStream bytes) implements InputFile {
  @Override
  public long getLength() {
    return bytes.getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return new DelegatingSeekableInputStream(bytes) {
      @Override
      public long getPos() {
        return bytes.getPosition();
      }

      @Override
      public void seek(long position) throws IOException {
        bytes.seek(position);
      }
    };
  }

  /** The library's errors put this before "is not a Parquet file". */
  @Override
  public String toString() {
    return "it";
  }
}
