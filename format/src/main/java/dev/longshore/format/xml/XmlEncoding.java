package dev.longshore.format.xml;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import org.apache.commons.io.input.XmlStreamReader;

/** Determines an XML file's encoding from its byte-order mark or its declaration. */
final class XmlEncoding {
  private static final int HEADER_LENGTH = 256;

  private XmlEncoding() {}

  /** Returns the options for one file. The {@code encoding} option overrides the declaration. */
  static Options withFileEncoding(Options options, FileInput file) throws IOException {
    if (options.isSet(FormatOptions.ENCODING)) {
      return options;
    }
    byte[] head = file.openContent().readNBytes(HEADER_LENGTH);
    try (XmlStreamReader reader = XmlStreamReader.builder().setByteArray(head).get()) {
      // No byte order means that the declaration was single-byte text. .NET writes such files.
      boolean isMislabelled = reader.getEncoding().equals("UTF-16");
      return options.with(
          FormatOptions.ENCODING.getKey(), isMislabelled ? "UTF-8" : reader.getEncoding());
    } catch (UnsupportedEncodingException e) {
      throw new CorruptFileException(
          "it declares the unknown encoding %s. Set the option %s"
              .formatted(e.getMessage(), FormatOptions.ENCODING),
          e);
    } catch (IOException e) {
      throw new CorruptFileException("its XML declaration is truncated or invalid", e);
    }
  }
}
