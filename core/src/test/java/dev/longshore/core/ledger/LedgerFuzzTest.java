package dev.longshore.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Wraps each input in a valid checksum, which would otherwise reject it before the decoders. */
class LedgerFuzzTest {
  private static final Location FILE = Location.parse("mem://state/ledger/log-1");

  static Stream<byte[]> createValidContents() {
    FileEntry entry =
        FileEntry.of(
                new FileInfo("in/é.json", 7, 9, "tag"),
                FileEntry.DiscoveryMode.LISTING,
                11,
                FileEntry.IngestionState.WAITING)
            .toBuilder()
            .sequenceNumber(1)
            .build();
    List<FileEntry> entries =
        List.of(
            entry,
            entry.toBuilder()
                .sequenceNumber(2)
                .build()
                .withCleanup(new CleanupRecord(CleanupRecord.Stage.KEPT, 12, "old/é", "why")));
    BinaryEncoder logRecord = new BinaryEncoder();
    new LogRecord(
            List.of(
                RangeTransition.of(RangeTransition.Kind.COMMITTED, 0, 2, 13),
                new RangeTransition(
                    RangeTransition.Kind.INGESTED,
                    0,
                    1,
                    13,
                    List.of(new ReadStatistics(5, 1, 77)))),
            entries,
            Map.of(LedgerProperty.LAST_SEQUENCE_NUMBER, 2L))
        .writeTo(logRecord);
    BinaryEncoder page = new BinaryEncoder();
    FileEntryCodec.writeEntries(page, entries);
    Snapshot snapshot =
        new Snapshot(
            new LedgerVersion("id", 1, 2),
            "s3://b",
            Map.of(LedgerProperty.COMMITTED, 2L),
            Map.of(0L, 1L));
    return Stream.of(
            logRecord,
            SnapshotSegment.encodePages(List.of(page.toBytes())),
            snapshot.writeTo(new BinaryEncoder()))
        .map(BinaryEncoder::toBytes);
  }

  @MethodSource("createValidContents")
  @FuzzTest(maxDuration = "1m")
  void anyContentIsDecodedOrReportedAsCorrupt(byte[] content) throws IOException {
    byte[] framed =
        LedgerFileFormat.encodeFile(
            FILE, new BinaryEncoder().writeBytes(content == null ? new byte[0] : content, 0));
    for (Function<BinaryDecoder, ?> decoder :
        List.<Function<BinaryDecoder, ?>>of(
            LogRecord::readFrom, Snapshot::readFrom, SnapshotSegment::decodeEntries)) {
      try {
        Object decoded =
            LedgerFileFormat.decodeFile(
                FILE, framed, in -> decoder.apply(new BinaryDecoder(in.readBytes())));
        assertThat(decoded).isNotNull();
      } catch (CloudFilesException expected) {
        assertThat(expected).hasMessageContainingAll("CF_CHECKPOINT_DAMAGED", "log-1");
      }
    }
  }
}
