package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.input.DecompressingInputStream.Codec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a file by its signature, or by its extension if the format has no signature. Every
 * codec returns all of the content or throws. Thread-safe.
 */
public final class Compression {
  private static final int HEAD_LENGTH = 32;

  /** A compressed file that is truncated to fewer bytes can look like text. */
  private static final int MIN_COMPRESSED_LENGTH = 4;

  /** Firehose compresses CloudWatch Logs records, which are gzip already. */
  private static final int MAX_LAYERS = 2;

  /** Bounds what an xz header can allocate. {@code xz -9} needs 65 MB. */
  private static final int MAX_DECODER_KILOBYTES = 256 << 10;

  private static final int BUFFER_SIZE = 64 << 10;
  private static final int SNAPPY_WINDOW_SIZE = 64 << 10;

  /** Includes formats with no codec here, so that they fail instead of being parsed as text. */
  private static final Set<String> EXTENSIONS =
      Set.of(
          ".br",
          ".bz2",
          ".deflate",
          ".gz",
          ".gzip",
          ".lz4",
          ".lzma",
          ".lzo",
          ".snappy",
          ".sz",
          ".xz",
          ".zlib",
          ".zst",
          ".zstd");

  /** The codecs that {@code io.compression.codecs} and the class path add, by extension. */
  private final Map<String, Codec> hadoopCodecs = new HashMap<>();

  public Compression(Configuration hadoop) {
    CompressionCodecFactory factory = new CompressionCodecFactory(hadoop);
    for (Class<? extends CompressionCodec> type : CompressionCodecFactory.getCodecClasses(hadoop)) {
      CompressionCodec codec = factory.getCodecByClassName(type.getCanonicalName());
      if (codec != null && !type.getName().startsWith("org.apache.hadoop.io.compress.")) {
        hadoopCodecs.put(codec.getDefaultExtension(), codec::createInputStream);
      }
    }
  }

  /** Whether the name says that the file is compressed. Such a file must not be split. */
  public boolean hasCompressedExtension(String key) {
    return !findExtension(key).isEmpty();
  }

  /**
   * Returns the content of a file, compressed or not. Invalid compressed data causes a {@link
   * CorruptFileException}; an exception from {@code stored} propagates unchanged.
   */
  public InputStream decompress(String key, InputStream stored) throws IOException {
    InputStream content = stored;
    for (int layer = 0; ; layer++) {
      PushbackInputStream input = new PushbackInputStream(content, HEAD_LENGTH);
      Codec codec = selectCodec(peekHead(input), layer == 0 ? findExtension(key) : "");
      if (codec == null) {
        return input;
      } else if (layer == MAX_LAYERS) {
        input.close();
        throw new CorruptFileException(
            "it has more than %d layers of compression".formatted(MAX_LAYERS), null);
      }
      content = new DecompressingInputStream(input, codec);
    }
  }

  /** Returns the stored bytes, or throws if they start with a compression signature. */
  static InputStream requireUncompressed(InputStream stored) throws IOException {
    PushbackInputStream input = new PushbackInputStream(stored, HEAD_LENGTH);
    byte[] head = peekHead(input);
    if (!isUtf8Text(head) && detectFormat(head) != null) {
      throw new CorruptFileException("it is compressed", null);
    }
    return input;
  }

  /** Returns the extension in lower case if it denotes compression, and otherwise "". */
  private String findExtension(String key) {
    String extension = key.substring(Math.max(0, key.lastIndexOf('.'))).toLowerCase(Locale.ROOT);
    return EXTENSIONS.contains(extension) || hadoopCodecs.containsKey(extension) ? extension : "";
  }

  private @Nullable Codec selectCodec(byte[] head, String extension) throws IOException {
    // Text may start with "BZh" or "x^", which are the signatures of bzip2 and zlib.
    if (head.length == 0 || (extension.isEmpty() && isUtf8Text(head))) {
      return null;
    }
    String format = detectFormat(head);
    if (extension.isEmpty()) {
      return format == null ? null : createCodec(format);
    } else if (head.length < MIN_COMPRESSED_LENGTH) {
      throw new CorruptFileException("it cannot be decompressed: it is truncated", null);
    }
    // The length that starts a raw Snappy file can equal either of these short signatures.
    boolean isAmbiguous =
        extension.equals(".snappy")
            && (CompressorStreamFactory.DEFLATE.equals(format)
                || CompressorStreamFactory.LZMA.equals(format));
    return format != null && !isAmbiguous
        ? createCodec(format)
        : selectCodecByExtension(head, extension);
  }

  private @Nullable Codec selectCodecByExtension(byte[] head, String extension) throws IOException {
    if (extension.equals(".snappy")) {
      return HadoopBlockInputStream.hasBlockHeader(head)
          ? HadoopBlockInputStream::ofSnappy
          : input -> new SnappyCompressorInputStream(input, SNAPPY_WINDOW_SIZE);
    }
    // A few bytes of raw deflate data are often printable.
    boolean mayBeText = head.length == HEAD_LENGTH || !extension.equals(".deflate");
    if (hasByteOrderMark(head) || (mayBeText && isUtf8Text(head))) {
      return null;
    } else if (hadoopCodecs.containsKey(extension)) {
      return hadoopCodecs.get(extension);
    }
    return switch (extension) {
      case ".lz4" -> HadoopBlockInputStream::ofLz4;
      case ".deflate" ->
          input -> new DecompressorStream(input, new BuiltInZlibInflater(true), BUFFER_SIZE);
      default ->
          throw new CorruptFileException(
              "it has the extension %s, but is neither text nor in a supported compression format"
                  .formatted(extension),
              null);
    };
  }

  private static Codec createCodec(String format) throws CorruptFileException {
    return switch (format) {
      case CompressorStreamFactory.GZIP -> GzipMembersInputStream::new;
      case CompressorStreamFactory.ZSTANDARD -> ZstdFramesInputStream::new;
      case CompressorStreamFactory.LZ4_FRAMED -> Lz4FramesInputStream::new;
      // Unlike that of Commons Compress, Hadoop's stream reads concatenated zlib streams.
      case CompressorStreamFactory.DEFLATE ->
          input -> new DecompressorStream(input, new BuiltInZlibInflater(), BUFFER_SIZE);
      case CompressorStreamFactory.Z, CompressorStreamFactory.PACK200 ->
          throw new CorruptFileException(
              "its compression format, %s, is not supported. Compress it with gzip or zstd"
                  .formatted(format),
              null);
      default ->
          input ->
              new CompressorStreamFactory(true, MAX_DECODER_KILOBYTES)
                  .createCompressorInputStream(format, input);
    };
  }

  private static @Nullable String detectFormat(byte[] head) {
    try {
      return CompressorStreamFactory.detect(new ByteArrayInputStream(head));
    } catch (CompressorException noSignature) {
      return null;
    }
  }

  private static byte[] peekHead(PushbackInputStream input) throws IOException {
    try {
      byte[] head = input.readNBytes(HEAD_LENGTH);
      input.unread(head);
      return head;
    } catch (CorruptFileException e) {
      input.close();
      throw e;
    }
  }

  private static boolean hasByteOrderMark(byte[] head) throws IOException {
    try (BOMInputStream input = TextContent.detectByteOrderMark(new ByteArrayInputStream(head))) {
      return input.hasBOM();
    }
  }

  /** Whether the bytes are UTF-8 with no control character but white space. */
  private static boolean isUtf8Text(byte[] head) {
    String text = new String(head, UTF_8);
    // A full head may end within a character.
    int length = head.length == HEAD_LENGTH ? text.length() - 1 : text.length();
    for (int index = 0; index < length; index++) {
      char character = text.charAt(index);
      if (character == '\uFFFD' || (character < ' ' && "\t\n\r".indexOf(character) < 0)) {
        return false;
      }
    }
    return true;
  }
}
