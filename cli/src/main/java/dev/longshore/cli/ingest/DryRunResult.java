package dev.longshore.cli.ingest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.longshore.cli.console.Printer;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.schema.SchemaNotice;
import dev.longshore.table.load.SourcePreview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;

/**
 * The output of {@code --dry-run}.
 *
 * @param options the options that a run would store
 * @param schema the type of each column
 */
record DryRunResult(
    String format,
    Map<String, String> options,
    Map<String, String> schema,
    List<JsonNode> rows,
    List<SchemaNotice> notices) {
  static final int MAX_ROWS = 10;
  private static final int MAX_CELL_WIDTH = 40;

  static DryRunResult of(IngestConfig config, SourcePreview preview, List<SchemaNotice> notices)
      throws IOException {
    Map<String, String> schema = new LinkedHashMap<>();
    for (StructField field : preview.schema().fields()) {
      schema.put(field.name(), field.dataType().catalogString());
    }
    ObjectMapper exactMapper =
        new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
    List<JsonNode> rows = new ArrayList<>();
    for (String row : preview.rows()) {
      rows.add(exactMapper.readTree(row));
    }
    return new DryRunResult(
        config.options().get(SourceOptions.FORMAT),
        config.stored().values(),
        schema,
        rows,
        notices);
  }

  void printText(Printer out) {
    out.printLine("Format: " + format);
    options.forEach((key, value) -> out.printLine("Option: " + key + "=" + value));
    out.printTable(
        schema.entrySet().stream()
            .map(column -> List.of("", column.getKey(), column.getValue()))
            .toList());
    out.printLine("");
    List<String> names = List.copyOf(schema.keySet());
    out.printTable(
        Stream.concat(
                Stream.of(names),
                rows.stream()
                    .map(row -> names.stream().map(name -> formatCell(row.path(name))).toList()))
            .toList());
  }

  private static String formatCell(JsonNode value) {
    String text = value.isContainerNode() ? value.toString() : value.asText("null");
    return text.length() <= MAX_CELL_WIDTH ? text : text.substring(0, MAX_CELL_WIDTH - 3) + "...";
  }
}
