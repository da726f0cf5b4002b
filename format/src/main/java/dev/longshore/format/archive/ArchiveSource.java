package dev.longshore.format.archive;

import dev.longshore.core.Futures;
import dev.longshore.format.FileInput;
import dev.longshore.format.typed.SeekableFileStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;

/** An archive's stored bytes. It tells a failure of the store from invalid content. */
record ArchiveSource(SeekableFileStream stream, String typeName) {
  ArchiveSource(FileInput input, String typeName) {
    this(new SeekableFileStream(input), typeName);
  }

  /** Runs a call of the archive library, which reports invalid content in many ways. */
  <T> T callLibrary(Futures.IoSupplier<T> call) throws IOException {
    try {
      return call.get();
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      String reason =
          e instanceof EOFException
              ? "unexpected end of data"
              : Objects.toString(e.getMessage(), e.toString());
      throw stream.classifyFailure(
          new IOException("it is a truncated or invalid %s (%s)".formatted(typeName, reason), e));
    } catch (RuntimeException e) {
      throw stream.classifyFailure(e);
    }
  }
}
