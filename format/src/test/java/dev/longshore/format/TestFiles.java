package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Writes input files. */
public final class TestFiles {
  private TestFiles() {}

  /** Writes lines to a file, creating its parent directories, and backdates it. */
  public static Path writeFile(Path file, String... lines) {
    String text = Arrays.stream(lines).map(line -> line + "\n").collect(Collectors.joining());
    return writeFile(file, text.getBytes(UTF_8));
  }

  public static Path writeFile(Path file, byte[] content) {
    try {
      Files.createDirectories(file.getParent());
      Files.write(file, content);
      return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(3600)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
