package dev.longshore.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.RecordPosition;
import java.io.Serializable;

/** A sampled value that a notice can quote, and the position of its record. */
public record ExampleValue(String text, RecordPosition position) implements Serializable {
  private static final int MAX_BYTES = 80;

  /** Decodes UTF-8 text, truncating it if it is long. */
  public static ExampleValue of(byte[] text, int from, int to, RecordPosition position) {
    String prefix = new String(text, from, Math.min(to - from, MAX_BYTES), UTF_8);
    return new ExampleValue(to - from > MAX_BYTES ? prefix + "..." : prefix, position);
  }
}
