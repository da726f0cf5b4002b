package dev.longshore.core.ledger;

import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ledger's files in the checkpoint: their names, and reading and writing them. */
record LedgerDirectory(FileStore store, String key) {
  private static final Pattern NAME =
      Pattern.compile("(writer|log|snapshot|part)-(\\d{1,18})(-\\d+)?");

  /** A file, with the first number in its name: an epoch for a writer, else a log number. */
  record LedgerFile(String name, String kind, long number) {}

  static LedgerDirectory of(FileStore store, Location sourceDirectory) {
    return new LedgerDirectory(store, sourceDirectory.resolve("ledger/").key());
  }

  static String getWriterFileName(long epoch) {
    return "writer-" + epoch;
  }

  static String getLogFileName(long logNumber) {
    return "log-" + logNumber;
  }

  static String getSnapshotFileName(long logNumber) {
    return "snapshot-" + logNumber;
  }

  static String getSegmentFileName(long logNumber, long segment) {
    return "part-" + logNumber + "-" + segment;
  }

  static OptionalLong findMaxNumber(List<LedgerFile> files, String kind) {
    return files.stream()
        .filter(file -> file.kind.equals(kind))
        .mapToLong(LedgerFile::number)
        .max();
  }

  List<LedgerFile> listFiles() throws IOException {
    return store.listChildren(key).files().stream()
        .map(file -> NAME.matcher(Keys.getName(file.key())))
        .filter(Matcher::matches)
        .map(name -> new LedgerFile(name.group(), name.group(1), Long.parseLong(name.group(2))))
        .toList();
  }

  <T> Optional<T> readFile(String name, Function<BinaryDecoder, T> decoder) throws IOException {
    return store
        .readFile(key + name)
        .map(framed -> LedgerFileFormat.decodeFile(getLocation(name), framed, decoder));
  }

  /** Returns false if a file of that name has other content. */
  boolean createFile(String name, BinaryEncoder content) throws IOException {
    byte[] framed = LedgerFileFormat.encodeFile(getLocation(name), content);
    // A request that the store retried may conflict with its own first attempt.
    return store.createFile(key + name, framed)
        || store.readFile(key + name).filter(stored -> Arrays.equals(stored, framed)).isPresent();
  }

  boolean hasFile(String name) throws IOException {
    return store.statFile(key + name).isPresent();
  }

  void deleteFile(String name) throws IOException {
    store.deleteFile(key + name);
  }

  Location getLocation(String name) {
    return store.getLocation(key + name);
  }
}
