package dev.longshore.format;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The seeds of property tests: a few in each run, and many in the long one. */
public final class Seeds {
  private static final int LONG_RUN_FACTOR = 20;

  private Seeds() {}

  public static IntStream getSeeds(int count) {
    return IntStream.range(
        0, Boolean.getBoolean("longshore.long") ? count * LONG_RUN_FACTOR : count);
  }

  /** A generator whose first draws differ even between neighbouring seeds. */
  public static Random createRandom(int seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  @SafeVarargs
  public static <T> T pickOne(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
