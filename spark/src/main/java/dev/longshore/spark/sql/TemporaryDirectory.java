package dev.longshore.spark.sql;

import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;

/** A directory on the driver that is deleted on close. */
record TemporaryDirectory(Path path) implements Closeable {
  static TemporaryDirectory create() throws IOException {
    return new TemporaryDirectory(Files.createTempDirectory("longshore-sql"));
  }

  Location getLocation() {
    return Location.of(path).toDirectory();
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(path.toFile());
  }
}
