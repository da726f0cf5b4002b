package dev.longshore.format.archive;

import dev.longshore.format.FileInput;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a tar, compressed or not, in one pass. */
final class TarReader implements ArchiveReader {
  private static final int BUFFER_SIZE = 64 << 10;

  private final ArchiveSource source;
  private final ArchiveBudget budget;
  private final InputStream content;
  private final StrictTarInputStream tar;
  private long contentOffset;

  /** Where the headers that are being read start; negative while content is read. */
  private long headerOffset = -1;

  private boolean hasEntry;

  TarReader(FileInput input, ArchiveBudget budget) throws IOException {
    this.source = new ArchiveSource(input, "tar file");
    this.budget = budget;
    // Only the signature decides: browsers decompress a .tar.gz, and `tar -czf` accepts any name.
    InputStream decompressed = input.decompressPart("", source.stream());
    this.content =
        new MeteredInputStream(
            new BufferedInputStream(decompressed, BUFFER_SIZE), this::updateOffset);
    this.tar = new StrictTarInputStream(content);
  }

  @Override
  public @Nullable Entry nextEntry() throws IOException {
    TarArchiveEntry entry = source.callLibrary(this::readHeader).orElse(null);
    if (entry == null) {
      return null;
    }
    long size = entry.getRealSize();
    budget.addEntry();
    // The stored bytes are counted as they are read, but the holes of a sparse file are not stored.
    budget.addExpandedBytes(Math.max(0, size - entry.getSize()));
    EntryKind kind = entry.isSymbolicLink() || entry.isLink() ? EntryKind.LINK : EntryKind.FILE;
    return new Entry(
        entry.getName(),
        entry.isDirectory() ? EntryKind.DIRECTORY : kind,
        size,
        entry.getLastModifiedTime().toMillis(),
        () ->
            new EntryInputStream(
                source, CloseShieldInputStream.wrap(tar), size, EntryInputStream.NO_CHECKSUM),
        false);
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }

  @SuppressWarnings("deprecation") // getNextEntry has another return type in Spark 3.5.
  private Optional<TarArchiveEntry> readHeader() throws IOException {
    if (hasEntry) {
      IOUtils.consume(tar);
    }
    headerOffset = contentOffset;
    TarArchiveEntry entry = tar.getNextTarEntry();
    headerOffset = -1;
    hasEntry = entry != null;
    if (entry == null) {
      // Reading to the end also verifies the checksum of the compression.
      byte[] rest;
      do {
        rest = content.readNBytes(BUFFER_SIZE);
        checkPadding(rest);
      } while (rest.length > 0);
    } else if (!entry.isCheckSumOK()) {
      throw new IOException("a header has a wrong checksum");
    }
    return Optional.ofNullable(entry);
  }

  private void updateOffset(long offset) {
    budget.addExpandedBytes(offset - contentOffset);
    contentOffset = offset;
    if (headerOffset >= 0) {
      budget.checkHeaderSize(offset - headerOffset);
    }
  }

  private static void checkPadding(byte[] bytes) throws IOException {
    for (byte value : bytes) {
      if (value != 0) {
        throw new IOException("data follows its end marker, as in concatenated archives");
      }
    }
  }

  /** The library takes the end of the input for the end marker, and ignores what follows it. */
  private static final class StrictTarInputStream extends TarArchiveInputStream {
    private boolean hasEndMarker;

    StrictTarInputStream(InputStream input) {
      super(input, TarConstants.DEFAULT_RCDSIZE, "UTF-8");
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
      byte[] record = super.readRecord();
      if (record == null && !hasEndMarker) {
        throw new EOFException();
      } else if (record != null && hasEndMarker) {
        checkPadding(record);
      }
      hasEndMarker |= isEOFRecord(record);
      return record;
    }
  }
}
