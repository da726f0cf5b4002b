package dev.longshore.table.write;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays its seeds, and searches for more with {@code JAZZER_FUZZ=1}. */
@Order(1)
@Tag("long")
class PageEncoderFuzzTest {
  @TempDir static Path directory;

  static Stream<byte[]> listSeeds() {
    return Stream.of(0, 7, 100, 2000)
        .map(length -> {
          byte[] bytes = new byte[length];
          new Random(length).nextBytes(bytes);
          return bytes;
        });
  }

  @MethodSource("listSeeds")
  @FuzzTest(maxDuration = "1m")
  void pagesDecodeToTheirRows(byte[] choices) throws IOException {
    Random random = new ScriptedRandom(choices == null ? new byte[0] : choices);
    RandomData data = new RandomData(random);
    StructType schema = data.createSchema(2, 2);
    List<InternalRow> rows = data.createRows(schema, 1 + random.nextInt(256));
    WriteSpec spec = RoundTrip.createSpec(directory, schema).withCodec("none");

    List<DataFile> files = RoundTrip.writeRows(spec, 1 << random.nextInt(24), rows, random);
    try {
      RoundTrip.assertFilesHold(files, rows);
    } finally {
      for (DataFile file : files) {
        Files.delete(directory.resolve(file.relativePath()));
      }
    }
  }

  /** Takes each choice from one byte of the input while it lasts, so that mutations are local. */
  private static final class ScriptedRandom extends Random {
    private final byte[] choices;
    private int index;

    ScriptedRandom(byte[] choices) {
      super(Arrays.hashCode(choices));
      this.choices = choices;
    }

    @Override
    protected int next(int bitCount) {
      return index < choices.length
          ? (Byte.toUnsignedInt(choices[index++]) * 0x01010101) >>> (Integer.SIZE - bitCount)
          : super.next(bitCount);
    }
  }
}
