package dev.longshore.cli.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.univocity.parsers.common.record.Record;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of Databricks' {@code cloud_files_state}, saved as CSV with a header or as JSON.
 *
 * @param path one file, or the directory that Spark wrote
 * @param allIngested whether rows without an ingestion state count as ingested
 */
record StateExport(String path, boolean allIngested, FileStoreFactory stores, SourceListing listing)
    implements MigrationSource {
  private static final Set<String> NULLS = Set.of("", "null", "NULL");

  private interface ExportRow {
    @Nullable String getValue(String name);
  }

  @Override
  public void visitEntries(EntryVisitor visitor) throws IOException {
    FileFilter export = FileFilter.of(stores, path, Options.NONE, ZoneOffset.UTC, List.of());
    List<FileInfo> parts = SourceLister.listAllFiles(export);
    if (parts.isEmpty()) {
      throw new CommandException("There is no export at %s.".formatted(path));
    }
    for (FileInfo part : parts) {
      try (InputStream content = export.getStore().openFile(part, 0)) {
        switch (part.key().substring(part.key().lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
          case "csv" -> readCsv(content, visitor);
          case "json", "jsonl" -> readJson(content, visitor);
          default ->
              throw new CommandException(
                  "Cannot read %s. Save the export as .csv or .json, not compressed."
                      .formatted(Keys.getName(part.key())));
        }
      }
    }
  }

  private void readCsv(InputStream content, EntryVisitor visitor) throws IOException {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setHeaderExtractionEnabled(true);
    settings.setLineSeparatorDetectionEnabled(true);
    settings.trimValues(false);
    // Given no encoding, the parser follows a byte-order mark and otherwise the JVM's, UTF-8.
    for (Record row : new CsvParser(settings).iterateRecords(content)) {
      visitRow(
          visitor, name -> row.getMetaData().containsColumn(name) ? row.getString(name) : null);
    }
  }

  private void readJson(InputStream content, EntryVisitor visitor) throws IOException {
    MappingIterator<JsonNode> rows =
        new ObjectMapper().readerFor(JsonNode.class).readValues(content);
    while (rows.hasNextValue()) {
      JsonNode row = rows.nextValue();
      visitRow(visitor, name -> row.path(name).asText(""));
    }
  }

  private void visitRow(EntryVisitor visitor, ExportRow row) throws IOException {
    Location file =
        resolvePath(
            findValue(row, "path")
                .orElseThrow(() ->
                    new CommandException(
                        "%s has a row without a path. Export all columns, with a header."
                            .formatted(path))));
    Optional<FileEntry.IngestionState> state = parseState(row, file);
    if (state.isPresent()) {
      long size =
          findValue(row, "size")
              .filter(digits -> digits.matches("\\d{1,18}"))
              .map(Long::parseLong)
              .orElse(-1L);
      FileEntry entry =
          listing.createEntry(
              new FileInfo(file.key(), Math.max(0, size), 0, ""),
              now -> size < 0 || now.size() == size,
              state.get());
      // After clean-up, a file with the same name counts as new.
      boolean isCleaned = findValue(row, "archive_time").isPresent();
      visitor.visitEntry(
          Stage.COMMITTED,
          file,
          isCleaned
              ? entry.withCleanup(
                  new CleanupRecord(CleanupRecord.Stage.GONE, entry.discoveredAt(), "", ""))
              : entry);
    }
  }

  /** Paths may be percent-encoded; the form that exists in the source is used. */
  private Location resolvePath(String exportedPath) {
    Location literalLocation = stores.resolveLocation(exportedPath);
    if (listing.getKeys().contains(literalLocation.key())) {
      return literalLocation;
    }
    String decoded =
        URLDecoder.decode(
            literalLocation.key().replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"),
            UTF_8);
    return listing.getKeys().contains(decoded) ? literalLocation.withKey(decoded) : literalLocation;
  }

  /** Returns empty for a discovered but unread file, which the new stream rediscovers. */
  private Optional<FileEntry.IngestionState> parseState(ExportRow row, Location file) {
    String state = findValue(row, "ingestion_state").orElse("");
    if (state.equals("SKIPPED_MISSING") || state.equals("SKIPPED_CORRUPTED")) {
      return Optional.of(FileEntry.IngestionState.valueOf(state));
    } else if (state.equals("INGESTED") || findValue(row, "commit_time").isPresent()) {
      return Optional.of(FileEntry.IngestionState.INGESTED);
    } else if (state.isEmpty() && findValue(row, "discovery_time").isPresent()) {
      return Optional.empty();
    } else if (allIngested) {
      return Optional.of(FileEntry.IngestionState.INGESTED);
    }
    throw new CommandException(
        "The export has no ingestion state for %s. Run the old stream until its backlog is empty, export again, and add --all-ingested."
            .formatted(Formatters.formatPath(file)));
  }

  private static Optional<String> findValue(ExportRow row, String name) {
    return Optional.ofNullable(row.getValue(name)).filter(text -> !NULLS.contains(text));
  }
}
