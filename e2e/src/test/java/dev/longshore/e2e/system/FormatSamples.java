package dev.longshore.e2e.system;

import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The same two rows in every format, written by Python libraries. */
record FormatSamples(Path directory) {
  static final List<String> FORMATS =
      List.of("json", "csv", "xml", "parquet", "avro", "orc", "text", "binaryFile");

  static FormatSamples writeTo(Path directory) throws IOException {
    Path script = BuildOutputs.ROOT.resolve("e2e/src/test/python/write_formats.py");
    String python = ServerProcess.getToolPath("pydata/bin/python");
    Processes.runToCompletion(new ProcessBuilder(python, script.toString(), directory.toString()));
    return new FormatSamples(directory);
  }

  /** Returns one SQL query of one column, which gives {@link #listExpectedRows}. */
  String buildQuery(List<String> formats) {
    return formats.stream().map(this::buildQuery).collect(Collectors.joining(" UNION ALL "));
  }

  private String buildQuery(String format) {
    String columns =
        switch (format) {
          case "text" -> "value";
          case "binaryFile" -> "string(content)";
          default -> "id, name, day";
        };
    String options = format.equals("xml") ? ", rowTag => 'row'" : "";
    return "SELECT concat_ws('|', '%s', %s) FROM read_files('%s', format => '%1$s'%s)"
        .formatted(format, columns, directory.resolve(format), options);
  }

  static List<String> listExpectedRows(List<String> formats) {
    return formats.stream()
        .flatMap(
            format -> List.of(format + "|1|Zoë|2024-02-29", format + "|2|a,b|1999-12-31").stream())
        .toList();
  }
}
