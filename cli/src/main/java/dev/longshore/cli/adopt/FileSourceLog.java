package dev.longshore.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The metadata log of Spark's file source, which lists the files of each batch. */
record FileSourceLog(PreviousQuery query, FileStoreFactory stores, SourceListing listing)
    implements MigrationSource {
  private static final String COMPACT = ".compact";
  private static final ObjectMapper JSON = new ObjectMapper();

  @Override
  public void visitEntries(EntryVisitor visitor) throws IOException {
    long committed = readLogOffset(query.committedBatch());
    long planned = readLogOffset(query.plannedBatch());
    for (FileInfo log : listLogFiles(planned)) {
      // A compacted log can be gigabytes long.
      try (BufferedReader lines =
          new BufferedReader(new InputStreamReader(query.getStore().openFile(log, 0), UTF_8))) {
        if (!"v1".equals(lines.readLine())) {
          throw createInvalidLogError(log.key(), "does not start with v1");
        }
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          JsonNode file = JSON.readTree(line);
          long batch = file.required("batchId").asLong();
          if (batch <= planned) {
            visitLogEntry(visitor, batch <= committed ? Stage.COMMITTED : Stage.PLANNED, file);
          }
        }
      } catch (CloudFilesException e) {
        throw e;
      } catch (JsonProcessingException | IllegalArgumentException e) {
        throw createInvalidLogError(log.key(), "is corrupt");
      }
    }
  }

  private void visitLogEntry(EntryVisitor visitor, Stage stage, JsonNode logged)
      throws IOException {
    URI uri = URI.create(logged.required("path").asText());
    Location file =
        stores.resolveLocation(
            uri.getScheme() + "://" + Objects.toString(uri.getAuthority(), "") + uri.getPath());
    long modified = logged.required("timestamp").asLong();
    boolean isRead = stage == Stage.COMMITTED;
    // The log has no sizes, so only the modification time can detect a changed file.
    FileEntry entry =
        listing.createEntry(
            new FileInfo(file.key(), 0, modified, ""),
            now -> !isRead || now.modificationTime() == modified,
            isRead ? FileEntry.IngestionState.INGESTED : FileEntry.IngestionState.WAITING);
    visitor.visitEntry(stage, file, entry);
  }

  private long readLogOffset(long batch) throws IOException {
    return batch < 0 ? -1 : JSON.readTree(query.readOffset(batch)).required("logOffset").asLong();
  }

  /** Returns the latest compacted log file, which includes all earlier ones, and its successors. */
  private List<FileInfo> listLogFiles(long last) throws IOException {
    String directory = query.log().sourceDirectory().key();
    Map<String, FileInfo> filesByName = new HashMap<>();
    query
        .getStore()
        .listChildren(directory)
        .files()
        .forEach(file -> filesByName.put(Keys.getName(file.key()), file));
    long compacted =
        filesByName.keySet().stream()
            .filter(name -> name.matches("\\d{1,18}\\.compact"))
            .mapToLong(name -> Long.parseLong(name.replace(COMPACT, "")))
            .max()
            .orElse(-1);
    List<FileInfo> logs = new ArrayList<>();
    for (long batch = Math.max(0, compacted); batch <= Math.max(last, compacted); batch++) {
      String name = batch + (batch == compacted ? COMPACT : "");
      logs.add(
          Optional.ofNullable(filesByName.get(name))
              .orElseThrow(() -> createInvalidLogError(directory + name, "is missing")));
    }
    return logs;
  }

  private CommandException createInvalidLogError(String key, String problem) {
    return new CommandException(
        "The file source's log %s %s, so files would be read again. Restore it."
            .formatted(Formatters.formatPath(query.getStore().getLocation(key)), problem));
  }
}
