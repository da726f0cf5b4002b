package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.CorruptFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Identifies the encoding of decompressed content, converts it to UTF-8, and rejects archives. */
final class TextContent {
  private static final ByteSearch NUL_SEARCH = new ByteSearch(0, 0, 0, 0);

  /** The size of a tar header, which is the longest that identifies an archive. */
  private static final int ARCHIVE_HEADER_LENGTH = 512;

  private TextContent() {}

  /** Returns a stream that reports the byte-order mark of {@code input} and keeps its bytes. */
  static BOMInputStream detectByteOrderMark(InputStream input) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(input)
        .setInclude(true)
        .setByteOrderMarks(
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE,
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE)
        .get();
  }

  /** Throws if the first {@code limit} bytes of a file are those of an archive. */
  static void checkNotArchive(byte[] bytes, int limit) throws CorruptFileException {
    int length = Math.min(limit, ARCHIVE_HEADER_LENGTH);
    // Every archive header has NUL bytes, and a failed detection costs an exception.
    if (NUL_SEARCH.findFirst(bytes, 0, length) == length) {
      return;
    }
    String format;
    try {
      format = ArchiveStreamFactory.detect(new ByteArrayInputStream(bytes, 0, limit));
    } catch (ArchiveException notAnArchive) {
      return;
    }
    throw new CorruptFileException(
        switch (format) {
          case ArchiveStreamFactory.ZIP ->
              "it is a zip archive or an Excel workbook. Name it *.zip to read its entries, or use the format excel";
          case ArchiveStreamFactory.TAR -> "it is a tar archive. Name it *.tar to read its entries";
          default -> "it is a %s archive. Extract its files".formatted(format);
        },
        null);
  }

  static InputStream transcodeToUtf8(InputStream content, Charset charset) throws IOException {
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(content, charset.newDecoder()))
        .setCharset(UTF_8)
        .get();
  }
}
