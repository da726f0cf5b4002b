package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.input.ByteSearch;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses ISO 8601 dates and times in the forms that Spark's casts accept: {@code yyyy[-m[m][-d[d][(
 * |T)h[h][:m[m][:s[s][.f…][zone]]]]]]}. Spark's parser does not report which fields it found, so it
 * reads {@code 2024-05-01 junk} as a date and {@code 10:30} as a time today.
 */
final class IsoDateTimeParser {
  private static final int MAX_YEAR = 290_000;
  private static final int MICRO_DIGITS = 6;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int MAX_ZONE_LENGTH = 64;

  private static final int DATE_LENGTH = 10;
  private static final long DATE_FORM = ByteSearch.readWord("0000-00-".getBytes(UTF_8), 0);
  private static final long TIME_FORM = ByteSearch.readWord("00:00:00".getBytes(UTF_8), 0);
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** The calendar repeats after this many years and days. */
  private static final int CYCLE_YEARS = 400;

  private static final long CYCLE_DAYS = 146_097;

  /** The epoch day on which each month starts, from the year 0 through one cycle. */
  private static final int[] FIRST_DAYS =
      IntStream.rangeClosed(0, CYCLE_YEARS * 12)
          .map(month -> (int) LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
          .toArray();

  private byte[] text = new byte[0];
  private int position;
  private int end;

  private long day;
  private int second;
  private int micros;
  private boolean hasDay;
  private boolean hasTime;
  private boolean hasSubMicroDigits;
  private @Nullable ZoneId zone;

  private byte[] lastZoneText = {'Z'};
  private @Nullable ZoneId lastZone = ZoneOffset.UTC;

  /** Whether the whole text is a date or a time on a date. */
  boolean parse(byte[] bytes, int from, int to) {
    text = bytes;
    position = from;
    end = to;
    second = 0;
    micros = 0;
    hasSubMicroDigits = false;
    zone = null;
    if (!parseDate()) {
      return false;
    }
    hasTime = hasDay && (skipCharacter('T') || skipCharacter(' '));
    return (!hasTime || parseTime()) && position == end;
  }

  /** Whether it names a day, as opposed to only a year or a month. */
  boolean hasDay() {
    return hasDay;
  }

  boolean hasTime() {
    return hasTime;
  }

  boolean hasZone() {
    return zone != null;
  }

  boolean isMidnight() {
    return second == 0 && micros == 0;
  }

  /** Whether it names a day, and microsecond precision represents it. */
  boolean isExactLocalTime() {
    return hasDay && !hasSubMicroDigits;
  }

  /** Whether, in addition, it is not a local time that a daylight-saving gap would shift. */
  boolean isExactInstant(ZoneId defaultZone) {
    ZoneId effectiveZone = zone == null ? defaultZone : zone;
    return isExactLocalTime()
        && (effectiveZone instanceof ZoneOffset
            || !hasTime
            || !effectiveZone.getRules().getValidOffsets(toLocalDateTime()).isEmpty());
  }

  long getEpochDay() {
    return day;
  }

  long getLocalMicros() {
    return getLocalSeconds() * MICROS_PER_SECOND + micros;
  }

  long getInstantMicros(ZoneId defaultZone) {
    ZoneId effectiveZone = zone == null ? defaultZone : zone;
    long seconds =
        effectiveZone instanceof ZoneOffset offset
            ? getLocalSeconds() - offset.getTotalSeconds()
            : toLocalDateTime().atZone(effectiveZone).toEpochSecond();
    return seconds * MICROS_PER_SECOND + micros;
  }

  private LocalDateTime toLocalDateTime() {
    return LocalDateTime.ofEpochSecond(getLocalSeconds(), 0, ZoneOffset.UTC);
  }

  private long getLocalSeconds() {
    return day * SECONDS_PER_DAY + second;
  }

  private boolean parseDate() {
    // The usual form, yyyy-mm-dd, needs no test for each character.
    long digits = end - position < DATE_LENGTH ? -1 : matchDigits(position, DATE_FORM);
    if (digits >= 0) {
      position += Long.BYTES;
      hasDay = true;
      int year = getPair(digits, 0) * 100 + getPair(digits, 2);
      return setDate(year, getPair(digits, 5), readOneOrTwoDigits());
    }
    return parseIrregularDate();
  }

  private boolean parseIrregularDate() {
    boolean isNegative = skipCharacter('-');
    int years = isNegative || skipCharacter('+') ? readDigits(4, 6) : readDigits(4, 4);
    boolean hasMonth = skipCharacter('-');
    int month = hasMonth ? readOneOrTwoDigits() : 1;
    hasDay = hasMonth && skipCharacter('-');
    int dayOfMonth = hasDay ? readOneOrTwoDigits() : 1;
    return years >= 0
        && years <= MAX_YEAR
        && setDate(isNegative ? -years : years, month, dayOfMonth);
  }

  private boolean setDate(int year, int month, int dayOfMonth) {
    if (month < 1 || month > 12 || dayOfMonth < 1) {
      return false;
    }
    int cycle = Math.floorDiv(year, CYCLE_YEARS);
    int monthOfCycle = (year - cycle * CYCLE_YEARS) * 12 + month - 1;
    int dayOfCycle = FIRST_DAYS[monthOfCycle] + dayOfMonth - 1;
    day = cycle * CYCLE_DAYS + dayOfCycle;
    return dayOfCycle < FIRST_DAYS[monthOfCycle + 1];
  }

  private boolean parseTime() {
    long digits = end - position < Long.BYTES ? -1 : matchDigits(position, TIME_FORM);
    if (digits >= 0) {
      position += Long.BYTES;
      return setTime(getPair(digits, 0), getPair(digits, 3), getPair(digits, 6))
          && parseAfterSeconds();
    }
    return parseIrregularTime();
  }

  private boolean parseIrregularTime() {
    int hours = readOneOrTwoDigits();
    if (!skipCharacter(':')) {
      return setTime(hours, 0, 0);
    }
    int minutes = readOneOrTwoDigits();
    return skipCharacter(':')
        ? setTime(hours, minutes, readOneOrTwoDigits()) && parseAfterSeconds()
        : setTime(hours, minutes, 0) && parseZoneSuffix();
  }

  private boolean setTime(int hours, int minutes, int seconds) {
    second = (hours * 60 + minutes) * 60 + seconds;
    return (hours | minutes | seconds) >= 0 && hours <= 23 && minutes <= 59 && seconds <= 59;
  }

  private boolean parseAfterSeconds() {
    if (skipCharacter('.')) {
      parseFraction();
    }
    return parseZoneSuffix();
  }

  /**
   * Matches eight bytes against {@code form}, in which a zero stands for any digit.
   *
   * @return in each byte, the value of the two digits that start there; -1 if they do not match
   */
  private long matchDigits(int index, long form) {
    long digits = ByteSearch.readPaddedWord(text, index) ^ form;
    long separators = ((form ^ 0x3030303030303030L) + 0x7F7F7F7F7F7F7F7FL) & HIGH_BITS;
    // A digit overflows into the high bit above 9, and a separator above 0.
    long overflow = digits + 0x7676767676767676L + (separators >>> 7) * 9;
    return ((overflow | digits) & HIGH_BITS) == 0 ? digits * 10 + (digits >>> Byte.SIZE) : -1;
  }

  private static int getPair(long pairs, int index) {
    return (int) (pairs >>> (index * Byte.SIZE)) & 0xFF;
  }

  private void parseFraction() {
    int index = position;
    int value = 0;
    int remainingDigits = MICRO_DIGITS;
    for (; index < end && NumberParser.isDigit(text[index]); index++) {
      if (remainingDigits > 0) {
        value = value * 10 + (text[index] - '0');
        remainingDigits--;
      } else {
        hasSubMicroDigits |= text[index] != '0';
      }
    }
    micros = value * (int) NumberParser.getPowerOfTen(remainingDigits);
    position = index;
  }

  /** Parses the rest of the text, which is a zone or empty. */
  private boolean parseZoneSuffix() {
    if (position == end) {
      return true;
    } else if (end - position == 1 && skipCharacter('Z')) {
      zone = ZoneOffset.UTC;
      return true;
    } else if (end - position > MAX_ZONE_LENGTH) {
      return false;
    } else if (!Arrays.equals(text, position, end, lastZoneText, 0, lastZoneText.length)) {
      lastZoneText = Arrays.copyOfRange(text, position, end);
      lastZone = parseZone(new String(lastZoneText, UTF_8).strip());
    }
    zone = lastZone;
    position = end;
    return zone != null;
  }

  private static @Nullable ZoneId parseZone(String name) {
    try {
      return DateTimeUtils.getZoneId(name).normalized();
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** The value of the next digits, or -1 if there are too few. */
  private int readDigits(int minDigits, int maxDigits) {
    int first = position;
    int last = Math.min(end, first + maxDigits);
    int value = 0;
    int next = first;
    for (; next < last && NumberParser.isDigit(text[next]); next++) {
      value = value * 10 + (text[next] - '0');
    }
    position = next;
    return next - first < minDigits ? -1 : value;
  }

  /** The value of one or two digits, or -1. Unrolled, because loop setup would dominate. */
  private int readOneOrTwoDigits() {
    int first = position;
    if (first >= end || !NumberParser.isDigit(text[first])) {
      return -1;
    }
    boolean hasTwo = first + 1 < end && NumberParser.isDigit(text[first + 1]);
    position = first + (hasTwo ? 2 : 1);
    return hasTwo ? (text[first] - '0') * 10 + (text[first + 1] - '0') : text[first] - '0';
  }

  private boolean skipCharacter(char expected) {
    boolean isThere = position < end && text[position] == expected;
    position += isThere ? 1 : 0;
    return isThere;
  }
}
