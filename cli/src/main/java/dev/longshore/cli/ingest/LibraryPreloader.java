package dev.longshore.cli.ingest;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Initializes slow libraries on a core that would be idle while a load starts. */
public final class LibraryPreloader {
  private static final Logger LOG = LoggerFactory.getLogger(LibraryPreloader.class);

  /** In order of first use. Each unpacks native code or builds its own copy of Jackson. */
  private static final List<String> CLASS_NAMES =
      List.of(
          "com.fasterxml.jackson.databind.ObjectMapper",
          "dev.longshore.core.ledger.LocalDatabase",
          "org.xerial.snappy.Snappy",
          "org.apache.parquet.hadoop.metadata.ParquetMetadata",
          "io.delta.kernel.internal.types.DataTypeJsonSerDe");

  private LibraryPreloader() {}

  public static void startPreloading() {
    Thread thread = new Thread(LibraryPreloader::loadClasses, "longshore-preload");
    thread.setDaemon(true);
    thread.start();
  }

  private static void loadClasses() {
    // Opens every jar on the class path, and initializes Hadoop's XML parser.
    LOG.debug("Hadoop has {} default settings", new Configuration().size());
    for (String name : CLASS_NAMES) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException | LinkageError e) {
        // The code that needs the class reports this.
        LOG.debug("Cannot preload {}", name, e);
      }
    }
  }
}
