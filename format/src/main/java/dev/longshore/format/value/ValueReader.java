package dev.longshore.format.value;

/** Parses text as one type. Not thread-safe. */
@FunctionalInterface
public interface ValueReader {
  /**
   * Sets {@code row} to the value of the UTF-8 text. On a mismatch, returns false and sets nothing.
   */
  boolean read(byte[] text, int from, int to, MutableColumnVector column, int row);
}
