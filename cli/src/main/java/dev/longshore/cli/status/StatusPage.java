package dev.longshore.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.FileRow;
import dev.longshore.cli.state.SourceCheckpoint;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;

/** Renders the status as one self-contained HTML page without scripts. */
record StatusPage(
    SourceCheckpoint checkpoint,
    StatusReport report,
    LedgerStatistics statistics,
    List<SchemaChange> schemas,
    long now) {
  private static final int MAX_PROBLEM_ROWS = 200;

  String renderHtml() throws IOException {
    String style;
    try (InputStream css = StatusPage.class.getResourceAsStream("page.css")) {
      style = new String(css.readAllBytes(), UTF_8);
    }
    return """
    <!DOCTYPE html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Longshore: %1$s</title>
    <style>%2$s</style>
    </head>
    <body>
    <h1 class="%8$s">%9$s</h1>
    <p class="source">%1$s</p>
    <p>As of %3$s. All times are in UTC.</p>
    <div class="error">%10$s</div>
    <div class="metrics">%4$s</div>
    %5$s
    <h2>Schema changes</h2>
    %6$s
    <h2>Problem files</h2>
    %7$s
    </body>
    </html>
    """
        .formatted(
            escapeText(report.source()),
            style,
            Formatters.formatTime(now),
            renderDefinitions(report.formatMetricLines(now)),
            renderCharts(),
            renderSchemaChanges(),
            renderProblems(),
            report.verdict().level(),
            escapeText(report.verdict().formatLine()),
            renderDefinitions(report.formatErrorLines(now)));
  }

  private static String renderDefinitions(List<List<String>> lines) {
    return lines.stream()
        .map(line ->
            "<dl><dt>%s</dt><dd>%s</dd></dl>"
                .formatted(escapeText(line.get(0)), escapeText(line.get(1))))
        .collect(Collectors.joining("\n"));
  }

  private String renderCharts() throws IOException {
    StreamHistogram histogram = new StreamHistogram(statistics.getFirstDiscoveryTime(now), now);
    checkpoint.forEachEntry(histogram::addEntry);
    BarChart chart = new BarChart(histogram, schemas);
    LongFunction<String> files = count -> Formatters.formatCount(count, "file");
    return """
    <h2>Arrivals <small>in each %s, of the files found so far</small></h2>
    %s
    <h2>Backlog <small>arrived and not committed</small></h2>
    %s
    <h2>Lag <small>the longest wait of a file</small></h2>
    %s
    """
        .formatted(
            Formatters.formatDuration(histogram.getBucketMillis()),
            chart.renderSvg("arrivals", histogram.getArrivalCounts(), files),
            chart.renderSvg("backlog", histogram.computeBacklog(), files),
            chart.renderSvg("lag", histogram.computeLag(), Formatters::formatDuration));
  }

  private String renderSchemaChanges() {
    return renderTable(
        List.of("Version", "Stored", "New or changed columns"),
        schemas.stream()
            .map(schema ->
                List.of(
                    "v" + schema.version(),
                    Formatters.formatTime(schema.storedAt()),
                    String.join(", ", schema.columns())))
            .toList());
  }

  private String renderProblems() {
    List<ProblemFile> all = statistics.getProblemFiles();
    int omittedCount = Math.max(0, all.size() - MAX_PROBLEM_ROWS);
    List<List<String>> rows =
        all.stream()
            .skip(omittedCount)
            .map(problem -> {
              FileRow row = FileRow.of(checkpoint, problem.entry());
              return List.of(
                  row.path(),
                  problem.type().getDescription(),
                  row.state(),
                  row.found(),
                  Objects.toString(row.cleanup(), ""));
            })
            .toList();
    String omittedNote =
        "<p>And %s before these. <code>longshore files</code> lists them all.</p>"
            .formatted(Formatters.formatCount(omittedCount, "file"));
    return renderTable(List.of("File", "Problem", "State", "Found", "Clean-up"), rows)
        + (omittedCount == 0 ? "" : omittedNote);
  }

  private static String renderTable(List<String> header, List<List<String>> rows) {
    return rows.isEmpty()
        ? "<p>None.</p>"
        : rows.stream()
            .map(row -> renderRow("td", row))
            .collect(Collectors.joining("\n", "<table>" + renderRow("th", header), "</table>"));
  }

  private static String renderRow(String tag, List<String> cells) {
    return cells.stream()
        .map(cell -> "<%1$s>%2$s</%1$s>".formatted(tag, escapeText(cell)))
        .collect(Collectors.joining("", "<tr>", "</tr>"));
  }

  private static String escapeText(String text) {
    return StringEscapeUtils.escapeHtml4(Formatters.escapeControlCharacters(text));
  }
}
