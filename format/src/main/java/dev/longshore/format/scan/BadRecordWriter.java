package dev.longshore.format.scan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes one task's JSON Lines files in one directory under {@code badRecordsPath}. */
final class BadRecordWriter {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_FILE_BYTES = 8 << 20;

  private final FileStoreFactory stores;
  private final Location directory;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();

  BadRecordWriter(FileStoreFactory stores, Location directory) {
    this.stores = stores;
    this.directory = directory;
  }

  void writeRecord(Location file, @Nullable String record, String reason) throws IOException {
    try (JsonGenerator line = JSON.createGenerator(buffer)) {
      line.writeStartObject();
      line.writeStringField("path", file.toString());
      if (record != null) {
        line.writeStringField("record", record);
      }
      line.writeStringField("reason", reason);
      line.writeEndObject();
      line.writeRaw('\n');
    }
    if (buffer.size() >= MAX_FILE_BYTES) {
      flush();
    }
  }

  /** Throws an unchecked exception, so that a write failure is not attributed to the input file. */
  void flush() {
    if (buffer.size() == 0) {
      return;
    }
    Location file = directory.resolve("part-" + UUID.randomUUID() + ".json");
    try {
      stores.openStore(file).replaceFile(file.key(), buffer.toByteArray());
    } catch (IOException e) {
      throw new CloudFilesException(
          ErrorCode.CF_BAD_RECORDS_PATH_NOT_WRITABLE,
          "Cannot write %s: %s. Set %s to a writable directory."
              .formatted(file, e.getMessage(), FormatOptions.BAD_RECORDS_PATH),
          e);
    }
    buffer.reset();
  }
}
