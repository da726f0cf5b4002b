package dev.longshore.core.stream;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;

/** Reads and writes the small JSON files beside the ledger. */
final class JsonFiles {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private JsonFiles() {}

  static byte[] toJsonBytes(Record value) throws IOException {
    return JSON.writeValueAsBytes(value);
  }

  static <T extends Record> Optional<T> readJsonFile(FileStore store, Location file, Class<T> type)
      throws IOException {
    Optional<byte[]> content = store.readFile(file.key());
    try {
      return content.isEmpty()
          ? Optional.empty()
          : Optional.ofNullable(JSON.readValue(content.get(), type));
    } catch (JacksonException e) {
      throw new CloudFilesException(
          ErrorCode.CF_CHECKPOINT_DAMAGED,
          "Cannot use the checkpoint file %s: it is not the JSON that was written. Delete it."
              .formatted(file),
          e);
    }
  }
}
