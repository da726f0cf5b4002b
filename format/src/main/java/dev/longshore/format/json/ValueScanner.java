package dev.longshore.format.json;

/**
 * The fast path for the JSON values at one path in the records. It reads the input buffer directly,
 * and accepts only standard JSON that fits without any rescue or change of schema. Every other
 * record is rolled back and parsed by Jackson, so only the general readers decide about it.
 */
@FunctionalInterface
interface ValueScanner {
  /** The result for a value that needs the general reader. */
  int FALLBACK = -1;

  /** The scanner for a type that has no fast path. */
  ValueScanner NONE = (bytes, start, row) -> FALLBACK;

  /**
   * Reads the value at {@code start}, which is not {@code null}.
   *
   * @return the index after the value, or {@link #FALLBACK}
   */
  int scanValue(byte[] bytes, int start, int row);
}
