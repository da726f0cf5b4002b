package dev.longshore.format.binaryfile;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TestRows;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinaryFileFormatTest {
  private SchemaFixture source;

  @BeforeEach
  void createSource(@TempDir Path root) {
    source = TestSpark.newSourceDirectory(new BinaryFileFormat(), root);
  }

  @Test
  void rowMatchesSparkAndIsNotDecompressed() throws IOException {
    source.addFile("a b%.gz", "not gzip");
    Row expected =
        TestSpark.getSession()
            .read()
            .format("binaryFile")
            .load(source.getPath("").toString())
            .first();
    assertRows(source.readRows("a b%.gz"), TestRows.formatRow(expected));
  }

  @Test
  void schemaHasPartitionColumnsAndNoRescueColumn() throws IOException {
    assertThat(source.addFile("d=1/f", "x").option("rescuedDataColumn", "r").formatColumns())
        .isEqualTo("path:string,modificationTime:timestamp,length:bigint,content:binary,d:string");
  }

  @Test
  void oversizedFileFailsOnlyIfContentIsSelected() throws IOException {
    source.addFile("f", "12345");
    TestSpark.getSession().conf().set(BinaryFileFormat.MAX_LENGTH, "3");
    try {
      assertRows(source.selectRows("length", "f"), "6");
      assertThatThrownBy(() -> source.readRows("f"))
          .hasMessageContainingAll("in/f", BinaryFileFormat.MAX_LENGTH);
    } finally {
      TestSpark.getSession().conf().unset(BinaryFileFormat.MAX_LENGTH);
    }
  }

  @Test
  void evolutionModeAndUnknownColumnsFail() {
    assertThatThrownBy(source.mode("rescue")::resolveSchema)
        .hasMessageStartingWith("[CF_UNSUPPORTED_SCHEMA_EVOLUTION_MODE]");
    assertThatThrownBy(() ->
            source.mode("none").addFile("f", "x").declareSchema("content STRING").readRows("f"))
        .hasMessageContaining("no column content STRING");
  }
}
