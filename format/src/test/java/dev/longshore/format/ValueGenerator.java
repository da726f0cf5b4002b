package dev.longshore.format;

import static dev.longshore.format.Seeds.pickOne;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;

/** Generates scalar values as text, each with the value that the text denotes. */
final class ValueGenerator {
  /**
   * One value.
   *
   * @param meaning a {@link BigDecimal}, {@link LocalDateTime} or {@link Boolean}; null if only a
   *     string can represent the text
   */
  record Value(String text, Object meaning) {}

  enum Kind {
    INT,
    LONG,
    HUGE_INTEGER,
    FRACTION,
    PRINTED_DOUBLE,
    LONG_FRACTION,
    DECIMAL_COMMA,
    GROUPED,
    CODE,
    BOOLEAN,
    ISO_DATE,
    DAY_FIRST_DATE,
    TIMESTAMP,
    NANO_TIMESTAMP,
    TEXT
  }

  private ValueGenerator() {}

  static Value generateValue(Random random, Kind kind) {
    String sign = pickOne(random, "", "", "-");
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(random.nextLong(4_000_000_000L), 0, ZoneOffset.UTC);
    LocalDateTime day = time.toLocalDate().atStartOfDay();
    return switch (kind) {
      case INT -> toNumber(sign + generateDigits(random, 1, 9));
      case LONG -> toNumber(sign + generateDigits(random, 10, 18));
      case HUGE_INTEGER -> toNumber(sign + generateDigits(random, 19, 42));
      case FRACTION ->
          toNumber(
              sign + random.nextInt(10_000) + "." + pickOne(random, "0", "1", "25", "50", "0625"));
      case PRINTED_DOUBLE -> toNumber(printDouble(random));
      case LONG_FRACTION ->
          toNumber(sign + generateDigits(random, 1, 12) + "." + generateDigits(random, 5, 24));
      case DECIMAL_COMMA -> formatNumber(random, Locale.GERMANY);
      case GROUPED -> formatNumber(random, Locale.US);
      case CODE ->
          new Value(
              pickOne(random, "0", "00", "+", "-0")
                  + generateDigits(random, 1, 6)
                  + pickOne(random, "", ".5"),
              null);
      case BOOLEAN -> pickOne(random, new Value("true", true), new Value("false", false));
      case ISO_DATE -> new Value(day.toLocalDate().toString(), day);
      case DAY_FIRST_DATE -> new Value(DateTimeFormatter.ofPattern("dd/MM/yyyy").format(day), day);
      case TIMESTAMP -> formatTime(time.withNano(random.nextInt(1_000_000) * 1000));
      case NANO_TIMESTAMP -> formatTime(time.withNano(random.nextInt(1_000_000_000)));
      case TEXT ->
          pickOne(
              random,
              toNumber("-0"),
              toNumber("1e400"),
              toNumber("1.2345e-322"),
              toNumber("9007199254740993"),
              new Value(
                  pickOne(random, "n/a", "1d", "0x1F", "12 kg", "2024-05", "1_000", "Bø"), null));
    };
  }

  /** As Java or Python, {@code printf("%.17g")} and NumPy print a double. */
  private static String printDouble(Random random) {
    double value = random.nextGaussian() * Math.pow(10, random.nextInt(-25, 25));
    int digits = pickOne(random, 0, 0, 17, 19);
    return digits == 0
        ? Double.toString(value)
        : String.format(
            Locale.ROOT,
            "%." + (digits - 1) + "e",
            new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN)));
  }

  private static Value formatNumber(Random random, Locale locale) {
    BigDecimal value = BigDecimal.valueOf(random.nextLong(-99_999_999_999L, 99_999_999_999L), 2);
    return new Value(String.format(locale, "%,.2f", value), value);
  }

  private static Value formatTime(LocalDateTime time) {
    return new Value(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time), time);
  }

  private static Value toNumber(String text) {
    return new Value(text, new BigDecimal(text));
  }

  private static String generateDigits(Random random, int minCount, int maxCount) {
    return random.nextInt(1, 10)
        + random
            .ints(random.nextInt(minCount, maxCount + 1) - 1, 0, 10)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining());
  }
}
