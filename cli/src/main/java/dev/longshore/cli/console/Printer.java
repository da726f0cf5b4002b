package dev.longshore.cli.console;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes all command output, with terminal control characters escaped. */
public record Printer(PrintWriter out) {
  public void printLine(String text) {
    out.println(Formatters.escapeControlCharacters(text));
  }

  /** Prints {@code rows} in aligned columns. */
  public void printTable(List<List<String>> rows) {
    List<List<String>> escapedRows =
        rows.stream()
            .map(row -> row.stream().map(Formatters::escapeControlCharacters).toList())
            .toList();
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : escapedRows) {
      for (int column = 0; column < row.size(); column++) {
        widths.merge(column, row.get(column).length(), Math::max);
      }
    }
    for (List<String> row : escapedRows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(cell).append(" ".repeat(widths.getOrDefault(column, 0) - cell.length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** Prints {@code value} as one line of JSON. */
  public void printJson(Object value) throws IOException {
    out.println(JsonMapperHolder.MAPPER.writeValueAsString(value));
  }

  public void flush() {
    out.flush();
  }

  /** Loaded only by a command that prints JSON. */
  private static final class JsonMapperHolder {
    static final JsonMapper MAPPER =
        JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
  }
}
