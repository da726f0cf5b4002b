package dev.longshore.format.archive;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.FileInput;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An archive entry as a file. A small entry is held in memory. A large one is streamed if it can be
 * reopened and is read from its start, and is otherwise copied to a {@link SpillFile}.
 */
final class EntryInput implements FileInput, Closeable {
  private static final long MAX_BUFFERED_BYTES = 8L << 20;

  private final FileInput archive;
  private final ArchiveReader.Entry entry;
  private final ArchiveBudget budget;
  private final FileInfo file;
  private final List<Closeable> resources = new ArrayList<>();
  private byte @Nullable [] bufferedBytes;
  private @Nullable SpillFile spillFile;

  /** How much content the budget has counted. It grows if the entry itself is compressed. */
  private long countedBytes;

  EntryInput(FileInput archive, ArchiveReader.Entry entry, String name, ArchiveBudget budget) {
    this.archive = archive;
    this.entry = entry;
    this.budget = budget;
    this.countedBytes = entry.size();
    String key = archive.file().key() + ArchiveType.ENTRY_SEPARATOR + name;
    this.file = new FileInfo(key, entry.size(), entry.modificationTime(), "");
  }

  @Override
  public Location location() {
    return archive.location().withKey(file.key());
  }

  @Override
  public FileInfo file() {
    return file;
  }

  @Override
  public long start() {
    return 0;
  }

  @Override
  public long end() {
    return file.size();
  }

  @Override
  public InputStream openAt(long offset) throws IOException {
    if (file.size() <= MAX_BUFFERED_BYTES) {
      byte[] bytes = loadBytes();
      return new ByteArrayInputStream(bytes, (int) Math.min(offset, bytes.length), bytes.length);
    } else if (spillFile == null && offset == 0 && entry.isReopenable()) {
      return addResource(entry.content().get());
    } else if (spillFile == null) {
      SpillFile copy = addResource(new SpillFile());
      copy.appendBytes(addResource(entry.content().get()));
      spillFile = copy;
    }
    return spillFile.openAt(offset);
  }

  @Override
  public InputStream openContent() throws IOException {
    return addResource(
        new MeteredInputStream(decompressPart(file.key(), openAt(0)), this::countContent));
  }

  @Override
  public InputStream decompressPart(String name, InputStream part) throws IOException {
    return archive.decompressPart(name, part);
  }

  @Override
  public byte @Nullable [] getPrefetchedBytes() {
    return bufferedBytes;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(resources.toArray(Closeable[]::new));
  }

  private byte[] loadBytes() throws IOException {
    if (bufferedBytes == null) {
      byte[] bytes = new byte[(int) file.size()];
      try (InputStream content = entry.content().get()) {
        content.readNBytes(bytes, 0, bytes.length);
      }
      bufferedBytes = bytes;
    }
    return bufferedBytes;
  }

  private void countContent(long offset) {
    if (offset > countedBytes) {
      budget.addExpandedBytes(offset - countedBytes);
      countedBytes = offset;
    }
  }

  private <T extends Closeable> T addResource(T resource) {
    resources.add(resource);
    return resource;
  }
}
