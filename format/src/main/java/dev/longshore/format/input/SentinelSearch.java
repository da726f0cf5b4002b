package dev.longshore.format.input;

/**
 * Finds the first of two ASCII characters or a control character, testing eight bytes at a time.
 * The sentinel of an {@link InputBuffer} ends every search, so the loop needs no limit.
 *
 * @param first a character in each of the eight bytes; likewise the others
 * @param controlLimit the lowest value that is not a control character
 */
public record SentinelSearch(long first, long second, long controlLimit) {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** A negative {@code first} or {@code second} matches nothing. */
  public static SentinelSearch of(int first, int second, int controlLimit) {
    return new SentinelSearch(
        Math.max(0, first) * LOW_BITS, Math.max(0, second) * LOW_BITS, controlLimit * LOW_BITS);
  }

  /** Returns the index of the first match in the bytes of an {@link InputBuffer}. */
  public int findFirst(byte[] bytes, int from) {
    for (int index = from; ; index += Long.BYTES) {
      long word = ByteSearch.readPaddedWord(bytes, index);
      long matches =
          (((word ^ first) - LOW_BITS) | ((word ^ second) - LOW_BITS) | (word - controlLimit))
              & ~word
              & HIGH_BITS;
      if (matches != 0) {
        return index + (Long.numberOfTrailingZeros(matches) >>> 3);
      }
    }
  }
}
