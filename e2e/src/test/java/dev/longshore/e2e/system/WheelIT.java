package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Python package, installed by pip outside this checkout. */
class WheelIT {
  @TempDir Path directory;

  @Test
  void installedWheelContainsTheJar() throws IOException {
    installWheel();
    Path installed =
        LocalFiles.listFiles(directory.resolve("venv/lib")).stream()
            .filter(file -> file.endsWith("longshore/longshore-bundle.jar"))
            .findFirst()
            .orElseThrow();
    assertThat(Files.mismatch(installed, BuildOutputs.BUNDLE)).isEqualTo(-1);
    assertThat(installed.resolveSibling("py.typed")).exists();
  }

  @Test
  @Tag("long")
  void installedWheelRunsTheNotebook() throws IOException {
    assertThat(installWheel().runNotebookTests("test")).contains("3 passed");
  }

  private PythonEnvironment installWheel() throws IOException {
    // setuptools writes into the directory that it builds.
    Path sources = Files.createDirectory(directory.resolve("sources"));
    Processes.runToCompletion(
        new ProcessBuilder(
                "cp",
                "-r",
                "pyproject.toml",
                "setup.py",
                "pom.xml",
                "README.md",
                "python",
                sources.toString())
            .directory(BuildOutputs.ROOT.toFile()));
    PythonEnvironment python = PythonEnvironment.create(directory);
    ProcessBuilder build =
        python.buildModuleCommand(
            "pip", "wheel", "--no-build-isolation", "--no-deps", "-w", "dist", sources.toString());
    build.environment().put("LONGSHORE_JAR", BuildOutputs.BUNDLE.toString());
    Processes.runToCompletion(build);
    LocalFiles.deleteDirectory(sources);

    List<Path> wheels = LocalFiles.listFiles(directory.resolve("dist"));
    assertThat(wheels)
        .singleElement()
        .asString()
        .matches(".*/longshore-[0-9.]+-py3-none-any\\.whl");
    Processes.runToCompletion(
        python.buildModuleCommand("pip", "install", wheels.getFirst().toString()));
    return python;
  }

  @Test
  @Tag("long")
  void installationFromAGitUrlBuildsTheJar() throws IOException {
    PythonEnvironment python = PythonEnvironment.create(directory);
    Processes.runToCompletion(
        python.buildModuleCommand(
            "pip", "install", "--no-build-isolation", "git+file://" + BuildOutputs.ROOT));
    assertThat(python.runNotebookTests("test_notebook_runs")).contains("1 passed");
  }
}
