package dev.longshore.format.typed;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkUpgradeException;
import org.jspecify.annotations.Nullable;

/**
 * Random access to one version of a file, in few requests: a small file or a large one's footer
 * takes one, and nearly adjacent reads share one. Closing only ends the open request.
 */
public final class SeekableFileStream extends InputStream {
  private static final int MAX_BUFFERED_FILE_BYTES = 1 << 20;
  private static final int FOOTER_BYTES = 64 << 10;
  private static final int MAX_SKIPPED_BYTES = 256 << 10;

  private final FileInput input;
  private long length;
  private long tailStart;
  private final byte[] oneByte = new byte[1];
  private byte @Nullable [] tail;
  private @Nullable InputStream stream;
  private long streamPosition;
  private long position;
  private @Nullable Exception storeFailure;

  public SeekableFileStream(FileInput input) {
    this.input = input;
    this.tail = input.getPrefetchedBytes();
    this.length = tail == null ? input.file().size() : tail.length;
    this.tailStart = tail != null || length <= MAX_BUFFERED_FILE_BYTES ? 0 : length - FOOTER_BYTES;
  }

  public FileInput getInput() {
    return input;
  }

  public long getLength() {
    return length;
  }

  public long getPosition() {
    return position;
  }

  public void seek(long target) throws EOFException {
    if (target < 0 || target > length) {
      throw new EOFException("it points to byte %d of %d".formatted(target, length));
    }
    position = target;
  }

  /**
   * Makes {@code content} the rest of the file from {@code offset}. No read may span the offset.
   */
  public void replaceTail(long offset, byte[] content) {
    tail = content;
    tailStart = offset;
    length = offset + content.length;
  }

  @Override
  public int read() throws IOException {
    return read(oneByte, 0, 1) < 0 ? -1 : oneByte[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int maxLength) throws IOException {
    if (position >= length) {
      return maxLength == 0 ? 0 : -1;
    }
    int requestedLength = (int) Math.min(maxLength, length - position);
    Objects.checkFromIndexSize(offset, requestedLength, buffer.length);
    boolean prefersTail = tail != null || stream == null || streamPosition != position;
    int count =
        callStore(() ->
            position >= tailStart && prefersTail
                ? readTail(buffer, offset, requestedLength)
                : readStream(buffer, offset, requestedLength));
    position += Math.max(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    InputStream open = stream;
    stream = null;
    if (open != null) {
      callStore(() -> {
        open.close();
        return 0;
      });
    }
  }

  /**
   * Returns or throws the exception for a reader's failure. Readers wrap and swallow the store's
   * exceptions, so only this stream can distinguish a store failure from invalid content.
   */
  public IOException classifyFailure(Throwable failure) {
    Throwable cause = storeFailure == null ? failure : storeFailure;
    if (storeFailure != null && cause instanceof IOException io) {
      return io;
    } else if (cause instanceof RuntimeException runtime
        && (storeFailure != null || cause instanceof CloudFilesException)) {
      throw runtime;
    } else if (cause instanceof SparkUpgradeException) {
      throw new CloudFilesException(
          ErrorCode.CF_FILE_UNSUPPORTED,
          ("%s has a date before 1582 or a time before 1900, and does not record its calendar. Set %s, and for INT96 times %s, to CORRECTED,"
                  + " or to LEGACY if Spark 2 or Hive wrote it.")
              .formatted(
                  input.location(),
                  FormatOptions.DATETIME_REBASE_MODE,
                  FormatOptions.INT96_REBASE_MODE),
          cause);
    } else if (cause instanceof InterruptedIOException interrupt) {
      return interrupt;
    }
    for (Throwable link : ExceptionUtils.getThrowableList(cause)) {
      if (link instanceof UnsupportedContentException
          || link instanceof UnsupportedOperationException
          || link instanceof LinkageError) {
        throw new CloudFilesException(
            ErrorCode.CF_FILE_UNSUPPORTED,
            "Cannot decode %s: %s. The file may be valid, so %s does not skip it. Rewrite it without that feature, or skip it with `longshore skip`."
                .formatted(
                    input.location(),
                    link instanceof UnsupportedContentException ? link.getMessage() : link,
                    SourceOptions.IGNORE_CORRUPT_FILES),
            cause);
      }
    }
    return new CorruptFileException(Objects.toString(cause.getMessage(), cause.toString()), cause);
  }

  private int callStore(Futures.IoSupplier<Integer> call) throws IOException {
    try {
      return call.get();
    } catch (IOException | RuntimeException e) {
      storeFailure = storeFailure == null ? e : storeFailure;
      throw e;
    }
  }

  private int readTail(byte[] buffer, int offset, int requestedLength) throws IOException {
    if (tail == null) {
      try (InputStream tailStream = input.openAt(tailStart)) {
        tail = tailStream.readNBytes((int) (length - tailStart));
      }
    }
    System.arraycopy(tail, (int) (position - tailStart), buffer, offset, requestedLength);
    return requestedLength;
  }

  private int readStream(byte[] buffer, int offset, int requestedLength) throws IOException {
    long gap = position - streamPosition;
    if (stream != null && gap >= 0 && gap <= MAX_SKIPPED_BYTES) {
      stream.skipNBytes(gap);
    } else {
      close();
      stream = input.openAt(position);
    }
    int count = stream.read(buffer, offset, requestedLength);
    streamPosition = position + Math.max(0, count);
    return count;
  }
}
