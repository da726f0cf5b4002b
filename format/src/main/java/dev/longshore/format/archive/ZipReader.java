package dev.longshore.format.archive;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.typed.UnsupportedContentException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads a zip by its central directory, so that a truncated one fails before its first entry. */
public final class ZipReader implements ArchiveReader {
  private static final int SIGNATURE_LENGTH = 4;

  /** The records that can follow a central directory: a signature, and the two kinds of end. */
  private static final Set<String> END_SIGNATURES = Set.of("504b0505", "504b0506", "504b0606");

  private final ArchiveSource source;
  private final ZipFile zip;
  private final Iterator<ZipArchiveEntry> remainingEntries;
  private final Map<String, ZipArchiveEntry> entriesByName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public ZipReader(FileInput input, ArchiveBudget budget) throws IOException {
    source = new ArchiveSource(input, "zip file");
    ReadOnlyChannel channel = new ReadOnlyChannel(source.stream(), budget::checkDirectorySize);
    zip = source.callLibrary(() -> openZip(channel));
    channel.removeListener();
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    remainingEntries = entries.iterator();
    try {
      for (ZipArchiveEntry entry : entries) {
        budget.addEntry();
        budget.addExpandedBytes(entry.getSize());
        entriesByName.put(entry.getName(), entry);
      }
    } catch (RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  /** Whether an entry has this name, in any case. */
  public boolean hasEntry(String name) {
    return entriesByName.containsKey(name);
  }

  /** Opens the entry that has this name, in any case. */
  public InputStream openEntry(String name) throws IOException {
    ZipArchiveEntry entry = entriesByName.get(name);
    if (entry == null) {
      throw new CorruptFileException("it has no entry " + name, null);
    }
    return openContent(entry);
  }

  @Override
  public @Nullable Entry nextEntry() {
    if (!remainingEntries.hasNext()) {
      return null;
    }
    ZipArchiveEntry entry = remainingEntries.next();
    EntryKind kind = entry.isUnixSymlink() ? EntryKind.LINK : EntryKind.FILE;
    return new Entry(
        entry.getName(),
        entry.isDirectory() ? EntryKind.DIRECTORY : kind,
        entry.getSize(),
        entry.getTime(),
        () -> openContent(entry),
        true);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  @SuppressWarnings("deprecation") // Spark 3.5's Commons Compress has no builder.
  private ZipFile openZip(ReadOnlyChannel channel) throws IOException {
    // Reading the local headers here would cost a request for each entry.
    ZipFile opened = new ZipFile(channel, "", "UTF-8", true, true);
    // The library ends the directory, without an error, at the first record that it does not know.
    channel.position(channel.position() - SIGNATURE_LENGTH);
    String signature = HexFormat.of().formatHex(source.stream().readNBytes(SIGNATURE_LENGTH));
    // It also takes the last zip that is stored in a truncated one for the whole file.
    if (opened.getFirstLocalFileHeaderOffset() > 0 || !END_SIGNATURES.contains(signature)) {
      opened.close();
      throw new IOException("its central directory does not describe the whole file");
    }
    return opened;
  }

  private InputStream openContent(ZipArchiveEntry entry) throws IOException {
    InputStream content =
        source.callLibrary(() -> {
          checkSupported(entry);
          return zip.getInputStream(entry);
        });
    return new EntryInputStream(source, content, entry.getSize(), entry.getCrc());
  }

  private void checkSupported(ZipArchiveEntry entry) {
    if (!zip.canReadEntryData(entry)) {
      String feature =
          entry.getGeneralPurposeBit().usesEncryption()
              ? "is encrypted"
              : "has the compression method " + entry.getMethod();
      throw new UnsupportedContentException(
          "its entry %s %s".formatted(entry.getName(), feature), null);
    }
  }
}
