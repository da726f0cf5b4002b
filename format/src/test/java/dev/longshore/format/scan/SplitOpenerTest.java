package dev.longshore.format.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.VersionCheckingInputStream;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.core.testing.InMemoryDirectoryStore;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.format.input.Compression;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class SplitOpenerTest {
  private static final Compression COMPRESSION = new Compression(new Configuration(false));
  private final FakeClock clock = new FakeClock();
  private final InMemoryObjectStore bucket = new InMemoryObjectStore("data", clock);

  private SplitOpener createOpener(FileStore store) {
    return new SplitOpener(store, COMPRESSION, 1000, clock);
  }

  @Test
  void prefetchRespectsMemoryLimit() throws IOException {
    byte[] content = new byte[(int) SplitOpener.MAX_FETCH_BYTES];
    List<FileSplit> splits =
        IntStream.range(0, 20)
            .mapToObj(i -> FileSplit.ofWholeFile(i, bucket.putFile("f" + i, content, 0)))
            .toList();
    AtomicInteger opened = new AtomicInteger();
    bucket.faults = (call, key) -> opened.incrementAndGet();
    try (FilePrefetcher files = new FilePrefetcher(createOpener(bucket), splits)) {
      for (int taken = 1; taken <= splits.size(); taken++) {
        assertThat(files.openNextSplit().getSplit()).isEqualTo(splits.get(taken - 1));
        assertThat(opened.get() - taken).isLessThan(6);
      }
    }
  }

  @Test
  void openWaitsForTruncatedFileToBeRewritten() throws IOException {
    InMemoryDirectoryStore disk = new InMemoryDirectoryStore("disk", clock);
    FileSplit planned = FileSplit.ofWholeFile(1, disk.putFile("a", "old"));
    disk.putFile("a", "");
    AtomicBoolean isFilled = new AtomicBoolean();
    clock.setTickListener(() -> {
      if (!isFilled.getAndSet(true)) {
        disk.putFile("a", "newer");
      }
    });
    assertThat(
            createOpener(disk).openSplit(planned, SplitOpener.MAX_FETCH_BYTES).getPrefetchedBytes())
        .asString(UTF_8)
        .isEqualTo("newer");
  }

  @Test
  void checksumIsKnownOnlyAfterEveryByteIsRead() throws IOException {
    FileSplit split = FileSplit.ofWholeFile(1, bucket.putFile("a", "0123456789"));
    CRC32C crc = new CRC32C();
    crc.update("0123456789".getBytes(UTF_8));
    int expected = (int) crc.getValue();
    assertThat(createOpener(bucket).openSplit(split, 10).getChecksum()).isEqualTo(expected);
    try (SplitInput streamed = createOpener(bucket).openSplit(split, 0)) {
      streamed.openAt(8).readAllBytes();
      streamed.openAt(0).readNBytes(4);
      assertThat(streamed.getChecksum()).isNull();
      streamed.openAt(2).readAllBytes();
      assertThat(streamed.getChecksum()).isEqualTo(expected);
    }
  }

  @Test
  void truncatedReadFails() throws IOException {
    FileSplit planned = FileSplit.ofWholeFile(1, bucket.putFile("a", "0123456789"));
    assertThatThrownBy(() ->
            createOpener(createTruncatingStore(() -> {}))
                .openSplit(planned, SplitOpener.MAX_FETCH_BYTES))
        .hasMessage("only 3 of 10 bytes arrived");
  }

  @Test
  void fileTruncatedDuringReadIsReopened() throws IOException {
    FileSplit planned = FileSplit.ofWholeFile(1, bucket.putFile("a", "0123456789"));
    FileStore store = createTruncatingStore(() -> bucket.putFile("a", "abc"));
    SplitInput file = createOpener(store).openSplit(planned, SplitOpener.MAX_FETCH_BYTES);
    assertThat(file.getPrefetchedBytes()).asString(UTF_8).isEqualTo("abc");
    assertThat(file.getSplit().isChanged()).isTrue();
  }

  /** Wraps the bucket so that its first read returns 3 bytes and checks the version on close. */
  private FileStore createTruncatingStore(Runnable afterOpening) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    return (FileStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ObjectStore.class},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("openFile") || !isFirst.getAndSet(false)) {
                return method.invoke(bucket, arguments);
              }
              FileInfo file = (FileInfo) arguments[0];
              byte[] start = bucket.openFile(file, 0).readNBytes(3);
              afterOpening.run();
              return new VersionCheckingInputStream(new ByteArrayInputStream(start), bucket, file);
            });
  }

  @Test
  void scanTasksCoverEveryByteOnceAndAreSerializable() throws IOException {
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      List<FileSplit> files =
          IntStream.range(0, random.nextInt(60))
              .mapToObj(i ->
                  FileSplit.ofWholeFile(
                      i,
                      new FileInfo(
                          "in/😀" + i + (i % 7 == 0 ? ".gz" : ""),
                          1 + random.nextLong(1L << random.nextInt(32)),
                          i,
                          "tag" + i)))
              .toList();
      List<ScanTask> scanTasks =
          new SplitPlanner(
                  createOpener(bucket),
                  (store, file) -> true,
                  1 + random.nextInt(16),
                  1L << random.nextInt(22, 30))
              .planTasks(files);
      List<FileSplit> joined = new ArrayList<>();
      for (ScanTask scanTask : scanTasks) {
        assertThat(SerializationUtils.roundtrip(scanTask)).isEqualTo(scanTask);
        for (FileSplit split : scanTask.splits()) {
          assertThat(split.isWholeFile() || !split.file().key().endsWith(".gz")).isTrue();
          if (split.start() > 0) {
            assertThat(joined.remove(joined.size() - 1))
                .isEqualTo(split.withRange(0, split.start()));
          }
          joined.add(split.withRange(0, split.end()));
        }
      }
      assertThat(joined).isEqualTo(files);
    }
  }
}
