package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.core.testing.ServerProcess;
import dev.longshore.format.CorruptFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads files that command-line tools, Python's libraries and Hadoop's codecs wrote. */
class CompressionTest {
  private static final Configuration HADOOP = new Configuration(false);
  private static final Compression COMPRESSION = new Compression(HADOOP);
  private static final byte[] SMALL_CONTENT = createContent(20);

  /** Spans several blocks of most formats, of which one is incompressible. */
  private static final byte[] LARGE_CONTENT =
      concatenate(
          concatenate(createContent(6000), createRandomBytes(140_000)), createContent(6000));

  @TempDir static Path smallDirectory;
  @TempDir static Path largeDirectory;

  @BeforeAll
  static void writeFiles() throws IOException, InterruptedException {
    writeWithHadoop(smallDirectory, SMALL_CONTENT);
    writeWithHadoop(largeDirectory, LARGE_CONTENT);
    Process python =
        new ProcessBuilder(
                ServerProcess.getToolPath("pydata/bin/python"),
                System.getProperty("longshore.root") + "/format/src/test/python/compress_files.py",
                smallDirectory.toString(),
                largeDirectory.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(python.getInputStream().readAllBytes(), UTF_8);
    assertThat(python.waitFor()).as(output).isZero();
  }

  static List<String> listSupportedFiles() throws IOException {
    return listFiles("(signed|raw|hadoop).*");
  }

  static List<String> listFilesWithSignature() throws IOException {
    return listFiles("signed.*");
  }

  static List<String> listConcatenableFiles() throws IOException {
    return listFiles("(signed|hadoop)(?!.*lzma).*");
  }

  @ParameterizedTest
  @MethodSource("listSupportedFiles")
  void decompressReturnsTheContent(String name) throws IOException {
    assertThat(decompress(name, readSmallFile(name))).isEqualTo(SMALL_CONTENT);
    assertThat(decompress(name, readLargeFile(name))).isEqualTo(LARGE_CONTENT);
    assertThat(COMPRESSION.hasCompressedExtension(name)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("listFilesWithSignature")
  void signatureOverridesAMissingOrWrongExtension(String name) throws IOException {
    byte[] stored = readSmallFile(name);

    for (String key : List.of("delivery-1", "v1.2/data", "a.json", "a.json.gz", "a.json.lz4")) {
      assertThat(decompress(key, stored)).as(key).isEqualTo(SMALL_CONTENT);
    }
    assertThatThrownBy(() -> Compression.requireUncompressed(new ByteArrayInputStream(stored)))
        .isInstanceOf(CorruptFileException.class);
  }

  @ParameterizedTest
  @MethodSource("listConcatenableFiles")
  void concatenatedFilesReturnAllContent(String name) throws IOException {
    byte[] stored = readSmallFile(name);

    assertThat(decompress(name, concatenate(stored, stored)))
        .isEqualTo(concatenate(SMALL_CONTENT, SMALL_CONTENT));
  }

  @ParameterizedTest
  @MethodSource("listSupportedFiles")
  void truncationAtAnyByteFails(String name) throws IOException {
    byte[] small = readSmallFile(name);
    byte[] large = readLargeFile(name);

    IntStream.range(1, small.length).forEach(length -> assertFails(name, small, length));
    new Random(1).ints(8, 1, large.length).forEach(length -> assertFails(name, large, length));
  }

  @ParameterizedTest
  @MethodSource("listConcatenableFiles")
  void truncationInTheSecondMemberFails(String name) throws IOException {
    byte[] member = readSmallFile(name);
    byte[] stored = concatenate(member, member);
    // A Snappy stream identifier with no chunk after it is a valid empty stream.
    int validLength = name.equals("signed-python.snappy") ? member.length + 10 : 0;

    IntStream.rangeClosed(member.length + 1, member.length + 24)
        .filter(length -> length != validLength)
        .forEach(length -> assertFails(name, stored, length));
  }

  @ParameterizedTest
  @MethodSource("listSupportedFiles")
  void textAfterTheCompressedDataFails(String name) throws IOException {
    byte[] stored = concatenate(readSmallFile(name), SMALL_CONTENT);

    assertFails(name, stored, stored.length);
  }

  @ParameterizedTest
  @MethodSource("listSupportedFiles")
  void storeFailureIsNotReportedAsCorruption(String name) throws IOException {
    IOException failure = new IOException("Connection reset");
    InputStream failing =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw failure;
          }
        };
    InputStream stored =
        new SequenceInputStream(new ByteArrayInputStream(readLargeFile(name), 0, 5000), failing);

    assertThatThrownBy(() -> COMPRESSION.decompress(name, stored).readAllBytes()).isSameAs(failure);
  }

  @ParameterizedTest
  @ValueSource(strings = {"signed-tool.lz4", "signed-tool-linked.lz4"})
  void changedByteInAnLz4FrameFails(String name) throws IOException {
    for (int index = 0; index < readSmallFile(name).length; index++) {
      byte[] stored = readSmallFile(name);
      stored[index] ^= 0x10;
      assertFails(name, stored, stored.length);
    }
  }

  @Test
  void skippableLz4FrameIsIgnored() throws IOException {
    byte[] skippable = {0x53, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 'x', 'y'};

    assertThat(decompress("a", concatenate(readSmallFile("signed-tool.lz4"), skippable)))
        .isEqualTo(SMALL_CONTENT);
  }

  @Test
  void zeroPaddingAfterGzipMembersIsSkipped() throws IOException {
    byte[] padded = concatenate(readSmallFile("signed-tool.gz"), new byte[5000]);

    assertThat(decompress("a.gz", padded)).isEqualTo(SMALL_CONTENT);
    assertThat(decompress("a.gz", concatenate(padded, padded)))
        .isEqualTo(concatenate(SMALL_CONTENT, SMALL_CONTENT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "deflate", "lz4", "xz", "zst", "br"})
  void plainTextWithACompressedExtensionIsReturnedUnchanged(String extension) throws IOException {
    byte[] utf16 = "id,name\n1,Bø\n".getBytes(UTF_16);

    assertThat(decompress("a." + extension, SMALL_CONTENT)).isEqualTo(SMALL_CONTENT);
    assertThat(decompress("a." + extension, utf16)).isEqualTo(utf16);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BZh9,Größe\n1,2\n", "x^2,y^2\n1,4\n", "x", ""})
  void textThatStartsLikeASignatureIsReturnedUnchanged(String text) throws IOException {
    assertThat(decompress("a.csv", text.getBytes(UTF_8))).asString(UTF_8).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unsupported.br", "unsupported-legacy.lz4"})
  void unsupportedFormatFails(String name) throws IOException {
    byte[] stored = readSmallFile(name);

    assertFails(name, stored, stored.length);
  }

  @Test
  void configuredHadoopCodecIsSelectedByExtension() throws IOException {
    Configuration hadoop = new Configuration(false);
    hadoop.set("io.compression.codecs", CustomCodec.class.getName());

    assertThat(new Compression(hadoop).hasCompressedExtension("a.custom")).isTrue();
    assertThat(
            new Compression(hadoop).decompress("a.custom", new ByteArrayInputStream(new byte[9])))
        .hasContent("decoded");
  }

  private static void assertFails(String name, byte[] stored, int length) {
    if (name.equals("signed-python.snappy") && length == 10) {
      return; // A valid empty stream.
    }
    assertThat(catchThrowable(() -> decompress(name, Arrays.copyOf(stored, length))))
        .as("%s, %d of %d bytes", name, length, stored.length)
        .isInstanceOf(CorruptFileException.class);
  }

  private static byte[] decompress(String key, byte[] stored) throws IOException {
    try (InputStream content = COMPRESSION.decompress(key, new ByteArrayInputStream(stored))) {
      return content.readAllBytes();
    }
  }

  private static void writeWithHadoop(Path directory, byte[] content) throws IOException {
    Files.write(directory.resolve("content"), content);
    for (String name : List.of("lz4", "snappy", "deflate", "gzip", "bzip2")) {
      CompressionCodec codec = new CompressionCodecFactory(HADOOP).getCodecByName(name);
      Path file = directory.resolve("hadoop" + codec.getDefaultExtension());
      try (OutputStream output = codec.createOutputStream(Files.newOutputStream(file))) {
        for (int offset = 0; offset < content.length; offset += 1000) {
          output.write(content, offset, Math.min(1000, content.length - offset));
        }
      }
    }
  }

  private static List<String> listFiles(String pattern) throws IOException {
    try (Stream<Path> files = Files.list(smallDirectory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(pattern))
          .sorted()
          .toList();
    }
  }

  private static byte[] readSmallFile(String name) throws IOException {
    return Files.readAllBytes(smallDirectory.resolve(name));
  }

  private static byte[] readLargeFile(String name) throws IOException {
    return Files.readAllBytes(largeDirectory.resolve(name));
  }

  private static byte[] createContent(int recordCount) {
    return new Random(0)
        .longs(recordCount)
        .mapToObj("{\"id\":%d,\"town\":\"Bø\"}\n"::formatted)
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }

  private static byte[] createRandomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(0).nextBytes(bytes);
    return bytes;
  }

  private static byte[] concatenate(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
