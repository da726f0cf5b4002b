package dev.longshore.format.input;

import dev.longshore.format.CorruptFileException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a codec, and distinguishes its failures, which mean a corrupt file, from those of the stored
 * stream, which do not.
 */
final class DecompressingInputStream extends BulkInputStream {
  private static final int MIN_BUFFER_SIZE = 1 << 10;
  private static final int MAX_BUFFER_SIZE = 64 << 10;

  /** Wraps compressed bytes, which support {@code mark}, in their content. */
  interface Codec {
    InputStream decompress(InputStream input) throws IOException, CompressorException;
  }

  private final InputStream stored;
  private final InputStream input;
  private final Codec codec;
  private @Nullable InputStream content;
  private @Nullable Exception storedFailure;
  private boolean isAtEof;
  private boolean isClosed;

  DecompressingInputStream(InputStream stored, Codec codec) throws IOException {
    int bufferSize = Math.max(MIN_BUFFER_SIZE, Math.min(MAX_BUFFER_SIZE, stored.available()));
    this.stored = stored;
    this.input = new BufferedInputStream(new FailureRecorder(), bufferSize);
    this.codec = codec;
  }

  @Override
  protected int readBytes(byte[] target, int offset, int length) throws IOException {
    try {
      return isAtEof ? -1 : readContent(target, offset, length);
    } catch (Exception e) { // Codecs throw unchecked exceptions too on invalid data.
      if (storedFailure instanceof IOException checked) {
        throw checked;
      } else if (storedFailure instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      Throwable cause = e instanceof CompressorException && e.getCause() != null ? e.getCause() : e;
      String reason = cause instanceof EOFException ? "it is truncated" : cause.getMessage();
      throw new CorruptFileException("it cannot be decompressed: " + reason, e);
    }
  }

  /** Idempotent, because a second close would return a Hadoop decompressor to its pool twice. */
  @Override
  public void close() throws IOException {
    if (!isClosed) {
      isClosed = true;
      try (stored) {
        if (content != null) {
          content.close();
        }
      }
    }
  }

  private int readContent(byte[] target, int offset, int length)
      throws IOException, CompressorException {
    if (content == null) {
      content = codec.decompress(input);
    }
    int count;
    do {
      count = content.read(target, offset, length);
    } while (count == 0);
    isAtEof = count < 0;
    if (isAtEof && (storedFailure != null || input.read() >= 0)) {
      throw new IOException("other data follows the end of the compressed data");
    }
    return count;
  }

  /** Records a failure of the stored stream, which a codec may wrap or take for the end. */
  private final class FailureRecorder extends BulkInputStream {
    @Override
    protected int readBytes(byte[] target, int offset, int length) throws IOException {
      try {
        return stored.read(target, offset, length);
      } catch (IOException | RuntimeException e) {
        storedFailure = e;
        throw e;
      }
    }
  }
}
