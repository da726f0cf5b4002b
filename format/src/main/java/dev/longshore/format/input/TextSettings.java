package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import java.io.Serializable;
import java.nio.charset.Charset;

/**
 * The options that all text formats share.
 *
 * @param lineSeparator empty for any of LF, CRLF and CR
 */
public record TextSettings(
    String encoding, byte[] lineSeparator, int maxRecordBytes, boolean isMultiLine)
    implements Serializable {

  public static TextSettings of(Options options) {
    String separator = options.find(FormatOptions.LINE_SEPARATOR).orElse("");
    return new TextSettings(
        options.get(FormatOptions.ENCODING).name(),
        separator.getBytes(UTF_8),
        Math.toIntExact(options.get(FormatOptions.MAX_RECORD_SIZE)),
        options.find(FormatOptions.MULTI_LINE).orElse(false));
  }

  Charset getCharset() {
    return Charset.forName(encoding);
  }

  /** Whether a line can be found from any offset of the stored bytes. */
  boolean isSplittable() {
    return encoding.equals(UTF_8.name()) && lineSeparator.length <= 1 && !isMultiLine;
  }
}
