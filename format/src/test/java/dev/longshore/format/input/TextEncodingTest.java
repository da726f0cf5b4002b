package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.TextReaderFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each text format has a file whose only value is {@code Bø😀}. */
@ParameterizedClass
@CsvSource(
    delimiter = '|',
    textBlock =
        """
        json | {"value":"Bø😀"}
        csv  | value%nBø😀
        xml  | <row><value>Bø😀</value></row>
        text | Bø😀
        """)
record TextEncodingTest(String format, String template) {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void byteOrderMarkSelectsTheEncoding(String encoding) {
    byte[] file = encodeFile("\uFEFF", encoding);

    assertThat(createReader().readRows(file)).containsExactly("Bø😀");
    assertThat(createReader().option("encoding", "windows-1252").readRows(file))
        .containsExactly("Bø😀");
  }

  @Test
  void utf16WithoutByteOrderMarkRequiresTheOption() {
    byte[] file = encodeFile("", "UTF-16LE");

    assertCorrupt(file, "Set the option encoding");
    assertThat(createReader().option("encoding", "UTF-16LE").readRows(file))
        .containsExactly("Bø😀");
  }

  @Test
  void truncatedUtf16Fails() {
    byte[] file = encodeFile("\uFEFF", "UTF-16LE");

    assertCorrupt(Arrays.copyOf(file, file.length - 1), "UTF-16LE");
  }

  @Test
  void fileOfNulBytesFails() {
    assertCorrupt(new byte[4096], "binary data");
  }

  @Test
  void archiveFails() throws IOException {
    byte[] content = template.formatted().getBytes(UTF_8);
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(archive)) {
      TarArchiveEntry entry = new TarArchiveEntry("data");
      entry.setSize(content.length);
      tar.putArchiveEntry(entry);
      tar.write(content);
      tar.closeArchiveEntry();
    }

    assertCorrupt(archive.toByteArray(), "tar archive");
    assertCorrupt(new byte[] {'P', 'K', 3, 4, 20, 0, 8, (byte) 0xA7, 1}, "Excel workbook");
  }

  private void assertCorrupt(byte[] file, String expectedMessage) {
    assertThatThrownBy(() -> createReader().readRows(file))
        .hasCauseInstanceOf(CorruptFileException.class)
        .hasMessageContaining(expectedMessage);
  }

  private byte[] encodeFile(String prefix, String encoding) {
    return (prefix + template.formatted()).getBytes(Charset.forName(encoding));
  }

  private TextReaderFixture createReader() {
    return TextReaderFixture.of(format)
        .option("rowTag", "row")
        .storedSchema("value STRING")
        .selectColumns("value")
        .evolutionMode("none");
  }
}
