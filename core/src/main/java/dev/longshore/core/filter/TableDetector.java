package dev.longshore.core.filter;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rejects a table as a source, because its data files include deleted and uncommitted rows. */
public final class TableDetector {
  private static final Logger LOG = LoggerFactory.getLogger(TableDetector.class);

  private TableDetector() {}

  public static void checkNotTable(FileFilter filter) throws IOException {
    if (filter.isSingleFile()) {
      return;
    }
    FileStore store = filter.getStore();
    Location root = TableMarkers.getTableRoot(filter);
    try {
      if (TableMarkers.hasDirectory(store, root.resolve("_delta_log/"))) {
        throw createTableError(ErrorCode.CF_USE_DELTA_FORMAT, root, "a Delta", "delta");
      }
      if (TableMarkers.hasDirectory(store, root.resolve(".hoodie/"))) {
        throw createTableError(ErrorCode.CF_USE_TABLE_FORMAT, root, "a Hudi", "hudi");
      }
      checkNotIceberg(store, root);
      if (Keys.getName(root.key()).equals("data/")) {
        checkNotIceberg(store, root.getParent());
      }
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      // Permissions may end at the source's prefix. Any other failure recurs in the listing.
      LOG.info("Cannot check whether {} is a table: {}", root, e.toString());
    }
  }

  private static void checkNotIceberg(FileStore store, Location table) throws IOException {
    if (TableMarkers.listFirstFiles(store, table.resolve("metadata/")).stream()
        .anyMatch(file -> file.key().matches(".*(\\.metadata\\.json|-m\\d+\\.avro)"))) {
      throw createTableError(ErrorCode.CF_USE_TABLE_FORMAT, table, "an Iceberg", "iceberg");
    }
  }

  private static CloudFilesException createTableError(
      ErrorCode errorCode, Location table, String kind, String format) {
    return new CloudFilesException(
        errorCode,
        "%s is %s table, and reading its files would give wrong rows. Read it with format(\"%s\")."
            .formatted(table, kind, format));
  }
}
