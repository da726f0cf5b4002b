package dev.longshore.cli;

import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runbook of a vendor's week, in this JVM. */
class VendorWeekTest {
  @TempDir Path data;

  @Test
  void eachIncidentIsDetectedAndRepaired() throws IOException {
    DocExampleRunner runbook = createRunner();
    deliverFile("monday.json", "{'id': 1, 'price': 10}\n{'id': 2, 'price': 2000}\n");
    runbook.runNextBlock();

    deliverFile("monday.json", "{'id': 1, 'price': 10}\n{'id': 2, 'price': 20}\n");
    deliverFile("tuesday.json", "{'id': 3, 'price': 30}\n");
    runbook.runNextBlock();

    deliverFile("wednesday.json", "{'id': 4, 'price': 40}\n{'id': 5, 'pri");
    runbook.runNextBlock();
    deliverFile("wednesday.json", "{'id': 4, 'price': 40}\n{'id': 5, 'price': 50}\n");
    runbook.runNextBlock();

    deliverFile("thursday.json", "{'id': 6, 'price': 60, 'coupon': 'SPRING'}\n");
    runbook.runRemainingBlocks();

    assertThat(
            TestTables.collectRows(
                TestTables.readTable("delta", data.resolve("orders")), "id", "price", "coupon"))
        .containsExactlyInAnyOrder(
            "1|10|null", "2|20|null", "3|30|null", "4|40|null", "5|50|null", "6|60|SPRING");
  }

  DocExampleRunner createRunner() throws IOException {
    return new DocExampleRunner("operations.md", "## Handling a vendor's files", data);
  }

  private void deliverFile(String name, String content) throws IOException {
    writeFile(data.resolve("landing").resolve(name), content.replace('\'', '"'));
  }
}
