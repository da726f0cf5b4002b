package dev.longshore.cli.status;

import dev.longshore.cli.console.Formatters;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One series of a {@link StreamHistogram} as an SVG bar chart, with schema changes marked. */
record BarChart(StreamHistogram histogram, List<SchemaChange> schemas) {
  private static final int LEFT = 90;
  private static final int TOP = 16;
  private static final int BAR_WIDTH = 7;
  private static final int WIDTH = BAR_WIDTH * StreamHistogram.BUCKET_COUNT;
  private static final int HEIGHT = 110;
  private static final int BOTTOM = TOP + HEIGHT;
  private static final int TICKS = 4;

  String renderSvg(String name, long[] values, LongFunction<String> label) {
    long maxValue = Math.max(1, LongStream.of(values).max().orElse(0));
    StringBuilder svg = new StringBuilder();
    svg.append(
        formatMarkup(
            "<svg id='%s' role='img' aria-label='%s over time' viewBox='0 0 %d %d'>",
            name, name, LEFT + WIDTH, BOTTOM + 24));
    svg.append(renderGridLine(TOP, label.apply(maxValue))).append(renderGridLine(BOTTOM, "0"));
    for (int bucket = 0; bucket < values.length; bucket++) {
      if (values[bucket] > 0) {
        long height = Math.max(1, Math.round((double) HEIGHT * values[bucket] / maxValue));
        svg.append(
            formatMarkup(
                "<rect x='%d' y='%d' width='%d' height='%d'><title>%s: %s</title></rect>",
                LEFT + bucket * BAR_WIDTH,
                BOTTOM - height,
                BAR_WIDTH - 1,
                height,
                Formatters.formatTime(
                    histogram.getStartTime() + bucket * histogram.getBucketMillis()),
                label.apply(values[bucket])));
      }
    }
    schemas.stream()
        .skip(1)
        .filter(schema -> schema.storedAt() >= histogram.getStartTime())
        .forEach(schema -> svg.append(renderSchemaMarker(schema)));
    IntStream.rangeClosed(0, TICKS).forEach(tick -> svg.append(renderTick(tick)));
    return svg.append("</svg>").toString();
  }

  private static String renderGridLine(int y, String label) {
    return formatMarkup(
        "<path class='rule' d='M%d %dh%d'/><text x='%d' y='%d' text-anchor='end'>%s</text>",
        LEFT, y, WIDTH, LEFT - 8, y + 4, label);
  }

  private String renderSchemaMarker(SchemaChange schema) {
    long x =
        LEFT
            + Math.min(
                WIDTH,
                BAR_WIDTH
                    * (schema.storedAt() - histogram.getStartTime())
                    / histogram.getBucketMillis());
    return formatMarkup(
        "<path class='schema' d='M%d %dv%d'/><text x='%d' y='%d' text-anchor='end'>v%d</text>",
        x, TOP, HEIGHT, x, TOP - 4, schema.version());
  }

  private String renderTick(int tick) {
    long span = histogram.getEndTime() - histogram.getStartTime();
    String pattern = span < Duration.ofHours(1).toMillis() ? "HH:mm:ss" : "EEE d MMM HH:mm";
    String time =
        DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
            .withZone(ZoneOffset.UTC)
            .format(Instant.ofEpochMilli(histogram.getStartTime() + span * tick / TICKS));
    String anchor = tick == 0 ? "start" : tick == TICKS ? "end" : "middle";
    return formatMarkup(
        "<text x='%d' y='%d' text-anchor='%s'>%s</text>",
        LEFT + WIDTH * tick / TICKS, BOTTOM + 18, anchor, time);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a declared dependency.
  private static String formatMarkup(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
