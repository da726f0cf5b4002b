package dev.longshore.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;

/** A file in memory, or one split of it. */
public record MemoryFile(byte[] content, long start, long end) implements FileInput {
  public static final Location LOCATION = new Location("file", "", "in/day=05/data");

  public static MemoryFile of(byte[] content) {
    return new MemoryFile(content, 0, content.length);
  }

  public static MemoryFile of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** Returns the splits of {@code size} bytes that cover the file. */
  public List<MemoryFile> toSplits(int size) {
    return IntStream.iterate(0, from -> from < content.length, from -> from + size)
        .mapToObj(from -> new MemoryFile(content, from, Math.min(from + size, content.length)))
        .toList();
  }

  @Override
  public Location location() {
    return LOCATION;
  }

  @Override
  public FileInfo file() {
    return new FileInfo(LOCATION.key(), content.length, 0, "");
  }

  @Override
  public InputStream openAt(long offset) {
    return new ByteArrayInputStream(content, (int) offset, content.length);
  }

  @Override
  public InputStream openContent() {
    return openAt(0);
  }

  @Override
  public byte[] getPrefetchedBytes() {
    return null;
  }
}
