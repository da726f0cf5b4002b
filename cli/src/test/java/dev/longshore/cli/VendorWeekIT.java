package dev.longshore.cli;

import java.io.IOException;
import org.junit.jupiter.api.Tag;

/** The same runbook through {@code bin/longshore}, which starts a JVM for each command. */
@Tag("long")
class VendorWeekIT extends VendorWeekTest {
  @Override
  DocExampleRunner createRunner() throws IOException {
    return super.createRunner().useLauncher();
  }
}
