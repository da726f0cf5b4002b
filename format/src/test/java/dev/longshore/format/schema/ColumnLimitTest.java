package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.json.JsonFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnLimitTest {
  private SchemaFixture source;

  @BeforeEach
  void createSource(@TempDir Path root) {
    source = new SchemaFixture(new JsonFormat(), root).inferTypes();
  }

  private static String formatObject(String prefix, int keyCount) {
    return IntStream.range(0, keyCount)
        .mapToObj(index -> "\"" + prefix + index + "\":1")
        .collect(Collectors.joining(",", "{", "}"));
  }

  @Test
  void evolutionFailsAtMaxColumnsAndRescueModeContinues() throws IOException {
    source.addFile("0", "{\"id\":1}").resolveSchema();
    source.addFile("1", formatObject("a", 12_000)).evolveSchema("1");
    source.addFile("2", formatObject("b", 12_000));
    assertThatThrownBy(() -> source.evolveSchema("2"))
        .hasMessageContainingAll("20480", "maxColumns", "MAP", "schemaHints", "rescue");
    assertThat(source.getVersionFile(2)).doesNotExist();
    assertThat(source.mode("rescue").selectRows("_rescued_data", "2").getFirst().getString(0))
        .contains("\"b11999\":1");
  }

  @Test
  void evolutionOfNestedStructFailsAtMaxColumnsAndMapHintContinues() throws IOException {
    source.option("maxColumns", "3").addFile("0", "{'m':{'a':1,'b':2}}").resolveSchema();
    source.addFile("1", "{'m':{'c':3,'d':4}}");
    assertThatThrownBy(() -> source.evolveSchema("1")).hasMessageContainingAll("struct m", "MAP");
    assertThat(source.hints("m MAP<STRING,INT>").selectRows("m", "1").getFirst().getJavaMap(0))
        .isEqualTo(Map.of("c", 3, "d", 4));
  }

  @Test
  void inferenceAcrossFilesFailsAtMaxColumns() {
    source
        .option("maxColumns", "3")
        .addFile("1", formatObject("a", 2))
        .addFile("2", formatObject("b", 2));
    assertThatThrownBy(source::resolveSchema)
        .hasMessageContainingAll("maxColumns", "MAP", "rescue");
    assertThat(source.getVersionFile(0)).doesNotExist();
  }

  @Test
  void storedSchemaAboveMaxColumnsStillOpens() throws IOException {
    source.addFile("0", formatObject("a", 3)).resolveSchema();
    assertThat(source.option("maxColumns", "2").resolveSchema().data().fields()).hasSize(3);
  }
}
