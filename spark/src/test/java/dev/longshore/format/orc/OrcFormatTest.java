package dev.longshore.format.orc;

import static dev.longshore.format.TestRows.assertRows;

import dev.longshore.format.typed.TypedFormatContract;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OrcFormatTest extends TypedFormatContract {
  OrcFormatTest() {
    super(new OrcFormat(), "orc");
  }

  @Test
  void hivesUnnamedColumnsMatchADeclaredSchemaByPosition() throws IOException {
    assertRows(
        writeWithSpark("f", "1 _col0, 'Oslo' _col1")
            .declareSchema("id INT, town STRING")
            .readRows("f"),
        "1|Oslo");
  }
}
