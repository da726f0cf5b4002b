package dev.longshore.format.excel;

import static dev.longshore.format.excel.Cell.MILLIS_PER_DAY;

import dev.longshore.format.excel.Cell.Kind;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** A workbook's calendar, which gives a number with a date or time format its meaning. */
enum DateSystem {
  FROM_1900(LocalDate.of(1899, 12, 30).toEpochDay()),
  FROM_1904(LocalDate.of(1904, 1, 1).toEpochDay());

  /** The day that the 1900 system calls 29 February 1900, which did not exist. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final long END_MILLIS = LocalDate.of(10_000, 1, 1).toEpochDay() * MILLIS_PER_DAY;
  private static final long MILLIS_PER_HOUR = 3_600_000;

  /** Below this, a number with a time format is a sum of times, not a date that is hidden. */
  private static final int MAX_DURATION_DAYS = 366;

  /** Beyond this, the milliseconds overflow or are inexact. */
  private static final double MAX_DAYS = 1e7;

  private final long epochDay;

  DateSystem(long epochDay) {
    this.epochDay = epochDay;
  }

  Cell createCell(int column, double number, NumberStyle style) {
    if (!Double.isFinite(number)) {
      return Cell.ofText(column, Kind.ERROR, Double.toString(number));
    }
    Cell plain = new Cell(column, Kind.NUMBER, number, null);
    if (style == NumberStyle.NUMBER) {
      return plain;
    }
    long millis = Math.round(number * MILLIS_PER_DAY);
    if (Math.abs(number) > MAX_DAYS) {
      return Cell.ofText(column, Kind.ERROR, plain.toText());
    } else if (isTime(number, style)) {
      return Cell.ofText(column, Kind.TEXT, formatDuration(millis));
    }
    long day = Math.floorDiv(millis, MILLIS_PER_DAY);
    boolean precedesLeapDay = this == FROM_1900 && day < FALSE_LEAP_DAY;
    long localMillis = millis + (epochDay + (precedesLeapDay ? 1 : 0)) * MILLIS_PER_DAY;
    // Programs disagree by a day about the numbers before 1900, and Excel shows none of them.
    if ((this == FROM_1900 && (day < 1 || day == FALSE_LEAP_DAY)) || localMillis >= END_MILLIS) {
      return Cell.ofText(column, Kind.ERROR, plain.toText());
    }
    boolean isDate = style == NumberStyle.DATE && millis % MILLIS_PER_DAY == 0;
    return new Cell(column, isDate ? Kind.DATE : Kind.TIMESTAMP, (double) localMillis, null);
  }

  private boolean isTime(double number, NumberStyle style) {
    return style == NumberStyle.DURATION
        || (style == NumberStyle.TIME && number < MAX_DURATION_DAYS)
        || (this == FROM_1900 && number > 0 && number < 1);
  }

  /** Formats as {@code 07:30:00} or {@code -37:30:00.25}. */
  private static String formatDuration(long millis) {
    long hours = Math.abs(millis) / MILLIS_PER_HOUR;
    LocalTime rest = LocalTime.ofNanoOfDay(Math.abs(millis) % MILLIS_PER_HOUR * 1_000_000);
    return (millis < 0 ? "-" : "")
        + (hours < 10 ? "0" : "")
        + hours
        + rest.format(DateTimeFormatter.ISO_LOCAL_TIME).substring(2);
  }
}
