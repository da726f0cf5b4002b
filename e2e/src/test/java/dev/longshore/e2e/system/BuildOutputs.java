package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverMain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;

/** The artifacts that the build has written in this checkout. */
final class BuildOutputs {
  static final Path ROOT = Path.of(System.getProperty("longshore.root"));
  static final Path BUNDLE = ROOT.resolve("bundle/target/longshore-bundle.jar");
  static final boolean IS_LONG_RUN = Boolean.getBoolean("longshore.long");

  private static @Nullable Path applicationJar;

  private BuildOutputs() {}

  /** Returns a jar of {@link DriverMain}'s package, recompiled for the JDK of older Sparks. */
  static synchronized Path getApplicationJar() throws IOException {
    if (applicationJar == null) {
      Path classes = ROOT.resolve("e2e/target/driver-classes");
      Path jar = ROOT.resolve("e2e/target/driver.jar");
      Path sources =
          ROOT.resolve("e2e/src/test/java", DriverMain.class.getPackageName().replace('.', '/'));
      List<String> arguments = new ArrayList<>(List.of("--release", "17", "-proc:none"));
      arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
      arguments.addAll(List.of("-d", classes.toString()));
      LocalFiles.listFiles(sources).forEach(file -> arguments.add(file.toString()));
      LocalFiles.deleteDirectory(classes);
      runTool("javac", arguments.toArray(String[]::new));
      runTool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
      applicationJar = jar;
    }
    return applicationJar;
  }

  private static void runTool(String name, String... arguments) {
    int exitCode =
        ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments);
    assertThat(exitCode).as("exit code of %s", name).isZero();
  }
}
