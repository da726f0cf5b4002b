package dev.longshore.e2e.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Runs child processes. */
final class Processes {
  private Processes() {}

  /** Returns the combined output, and fails with it unless the exit code is 0. */
  static String runToCompletion(ProcessBuilder program) throws IOException {
    Process process = program.redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s", output).isZero();
    return output;
  }
}
