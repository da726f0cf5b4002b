package dev.longshore.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws the cost of a trigger against the size of the source, as SVG. */
final class Plot {
  private static final int WIDTH = 300;
  private static final int HEIGHT = 190;

  private Plot() {}

  static String renderSvg(
      List<S3Suite.TriggerCost> longshoreResult, List<S3Suite.TriggerCost> sparkResult) {
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="860" height="290" font-family="sans-serif" font-size="12">
    <title>The cost of one trigger on S3, by the number of objects in the source</title>
    <rect width="860" height="290" fill="white"/>
    %s%s</svg>
    """
        .formatted(
            renderPanel(
                20,
                "LIST calls a trigger",
                longshoreResult,
                sparkResult,
                S3Suite.TriggerCost::calls),
            renderPanel(
                450,
                "Seconds to find a new file",
                longshoreResult,
                sparkResult,
                S3Suite.TriggerCost::seconds));
  }

  private static String renderPanel(
      int left,
      String title,
      List<S3Suite.TriggerCost> longshoreResult,
      List<S3Suite.TriggerCost> sparkResult,
      ToDoubleFunction<S3Suite.TriggerCost> value) {
    double maxSize = sparkResult.getLast().size();
    double maxValue =
        Stream.concat(longshoreResult.stream(), sparkResult.stream())
            .mapToDouble(value)
            .max()
            .orElseThrow();
    ToIntFunction<S3Suite.TriggerCost> x = cost -> (int) (WIDTH * (cost.size() / maxSize));
    ToIntFunction<S3Suite.TriggerCost> y =
        cost -> (int) (HEIGHT * (1 - value.applyAsDouble(cost) / maxValue));
    String ticks =
        sparkResult.stream()
            .map(cost ->
                renderText(
                    x.applyAsInt(cost),
                    HEIGHT + 18,
                    "middle",
                    Report.formatNumber(cost.size() / 1000.0) + "k"))
            .collect(Collectors.joining());
    return """
    <g transform="translate(%d 50)">
    <text y="-28" font-size="14" font-weight="bold">%s</text>
    <path d="M0 0V%dH%d" fill="none" stroke="#999"/>
    %s%s%s%s</g>
    """
        .formatted(
            left,
            title,
            HEIGHT,
            WIDTH,
            ticks,
            renderText(WIDTH / 2, HEIGHT + 38, "middle", "objects in the source"),
            renderLine("Spark", "#b45309", sparkResult, x, y, value),
            renderLine("Longshore", "#0369a1", longshoreResult, x, y, value));
  }

  private static String renderLine(
      String name,
      String color,
      List<S3Suite.TriggerCost> costs,
      ToIntFunction<S3Suite.TriggerCost> x,
      ToIntFunction<S3Suite.TriggerCost> y,
      ToDoubleFunction<S3Suite.TriggerCost> value) {
    String points =
        costs.stream()
            .map(cost -> x.applyAsInt(cost) + "," + y.applyAsInt(cost))
            .collect(Collectors.joining(" "));
    S3Suite.TriggerCost last = costs.getLast();
    String label =
        renderText(
            WIDTH + 6,
            y.applyAsInt(last) + 2,
            "start",
            name + ": " + Report.formatNumber(value.applyAsDouble(last)));
    return "<g fill=\"%s\"><polyline points=\"%s\" fill=\"none\" stroke=\"%1$s\" stroke-width=\"2.5\"/>%s</g>%n"
        .formatted(color, points, label);
  }

  private static String renderText(int x, int y, String anchor, String content) {
    return "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>".formatted(x, y, anchor, content);
  }
}
