package dev.longshore.e2e.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Local file operations for tests. */
final class LocalFiles {
  private LocalFiles() {}

  /** Writes {@code lines} to a hidden file and renames it to {@code file}. */
  static void writeAtomically(Path file, String... lines) throws IOException {
    Path temporaryFile =
        Files.createDirectories(file.getParent()).resolve("." + file.getFileName());
    Files.write(temporaryFile, List.of(lines));
    Files.move(temporaryFile, file);
  }

  /** Lists the files under {@code directory} recursively, sorted. */
  static List<Path> listFiles(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void copyDirectory(Path from, Path to) throws IOException {
    FileUtils.copyDirectory(from.toFile(), to.toFile());
  }

  static void deleteDirectory(Path directory) throws IOException {
    FileUtils.deleteDirectory(directory.toFile());
  }
}
