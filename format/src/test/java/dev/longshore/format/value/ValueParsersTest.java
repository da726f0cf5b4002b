package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the number and date parsers with the JDK's. */
class ValueParsersTest {
  @Test
  void numberParserMatchesJdkAtAnyLengthAndOffset() {
    Random random = new Random(3);
    NumberParser parser = new NumberParser();
    for (int round = 0; round < 50_000; round++) {
      String whole =
          (random.nextBoolean() ? "-" : "") + generateDigits(random, 1 + random.nextInt(21));
      String written =
          random.nextBoolean() ? whole : whole + "." + generateDigits(random, random.nextInt(20));
      byte[] buffer = ("77" + written + generateDigits(random, random.nextInt(10))).getBytes(UTF_8);
      int end = 2 + written.length();

      assertThat(parser.parse(buffer, 2, end)).as(written).isTrue();
      assertThat((Double) parser.toDouble(buffer, 2, end))
          .as(written)
          .isEqualTo(Double.valueOf(written));
      boolean isLong = written.equals(whole) && new BigInteger(whole).bitLength() < Long.SIZE;
      assertThat(parser.isLong() ? parser.getUnscaledValue() : "none")
          .as(written)
          .isEqualTo(isLong ? Long.valueOf(whole) : "none");
    }
  }

  @Test
  void printedDoublesAreExactAndRoundTrip() {
    Random random = new Random(4);
    NumberParser parser = new NumberParser();
    for (int round = 0; round < 100_000; round++) {
      double powerOfTwo = Math.scalb(1.0, random.nextInt(-70, 70));
      double value =
          switch (round % 4) {
            case 0 -> powerOfTwo;
            case 1 -> Math.nextDown(powerOfTwo);
            default -> powerOfTwo * random.nextDouble(-2, 2);
          };
      BigDecimal rounded = new BigDecimal(value, new MathContext(17, RoundingMode.HALF_EVEN));
      for (String written : List.of(Double.toString(value), rounded.toPlainString())) {
        byte[] text = written.getBytes(UTF_8);
        assertThat(
                parser.parse(text, 0, text.length)
                    && parser.isExactDouble(text, 0, text.length)
                    && parser.toDouble(text, 0, text.length) == value)
            .as(written)
            .isTrue();
      }
    }
  }

  @Test
  void numberParserRejectsNonDigitBytes() {
    for (int other = 0; other < 256; other++) {
      for (int position = 1; position < 17; position++) {
        byte[] text = "123456789012345678".getBytes(UTF_8);
        text[position] = (byte) other;
        boolean fits =
            "0123456789.".indexOf(other) >= 0 || (position > 10 && "eE".indexOf(other) >= 0);
        assertThat(new NumberParser().parse(text, 0, text.length))
            .as("%d at %d", other, position)
            .isEqualTo(fits);
      }
    }
  }

  @Test
  void dateParserMatchesJdkAcrossCalendarCycles() {
    IsoDateTimeParser parser = new IsoDateTimeParser();
    for (YearMonth month = YearMonth.of(-410, 1);
        month.getYear() < 2410;
        month = month.plusMonths(1)) {
      for (int day : List.of(0, 1, month.lengthOfMonth(), month.lengthOfMonth() + 1)) {
        byte[] text = (month + "-" + day).getBytes(UTF_8);
        assertThat(parser.parse(text, 0, text.length) ? parser.getEpochDay() : "none")
            .isEqualTo(month.isValidDay(day) ? month.atDay(day).toEpochDay() : "none");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "2",
        "202",
        "20x4-01-01",
        "202-01-01",
        "20245-01-01",
        "2024-001-01",
        "2024-13-01",
        "2024-01-01T",
        "2024-01-01T24:00"
      })
  void dateParserRejectsMalformedText(String written) {
    assertThat(new IsoDateTimeParser().parse(written.getBytes(UTF_8), 0, written.length()))
        .isFalse();
  }

  private static String generateDigits(Random random, int count) {
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
  }
}
