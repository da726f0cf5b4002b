package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** The frame of every ledger file: magic, format version, compressed content and a checksum. */
public final class LedgerFileFormat {
  static final int FORMAT_VERSION = 2;

  private static final int MAGIC = 0x4C_53_48_52; // "LSHR"
  private static final int HEADER_LENGTH = 8;
  private static final int CHECKSUM_LENGTH = 4;

  private LedgerFileFormat() {}

  public static byte[] encodeFile(Location file, BinaryEncoder content) throws IOException {
    ByteArrayOutputStream framed = new ByteArrayOutputStream();
    framed.write(ByteBuffer.allocate(HEADER_LENGTH).putInt(MAGIC).putInt(FORMAT_VERSION).array());
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(framed, deflater, 8192)) {
      out.write(content.toBytes());
    } finally {
      deflater.end();
    }
    int checksum = computeChecksum(file, framed.toByteArray(), framed.size());
    framed.write(ByteBuffer.allocate(CHECKSUM_LENGTH).putInt(checksum).array());
    return framed.toByteArray();
  }

  public static <T> T decodeFile(Location file, byte[] framed, Function<BinaryDecoder, T> decoder) {
    ByteBuffer frame = ByteBuffer.wrap(framed);
    int end = framed.length - CHECKSUM_LENGTH;
    if (end < HEADER_LENGTH || frame.getInt(0) != MAGIC) {
      throw createCorruptionError(file, "it is truncated or is not a ledger file");
    }
    if (frame.getInt(4) > FORMAT_VERSION) {
      throw new CloudFilesException(
          ErrorCode.CF_UNSUPPORTED_LOG_VERSION,
          "%s has format version %d, and this Longshore reads up to %d. Upgrade Longshore."
              .formatted(file, frame.getInt(4), FORMAT_VERSION));
    }
    if (frame.getInt(end) != computeChecksum(file, framed, end)) {
      throw createCorruptionError(file, "its checksum does not match");
    }
    try (InputStream in =
        new InflaterInputStream(
            new ByteArrayInputStream(framed, HEADER_LENGTH, end - HEADER_LENGTH))) {
      return decoder.apply(new BinaryDecoder(in.readAllBytes()));
    } catch (IOException | IllegalArgumentException e) {
      throw createCorruptionError(file, "its content cannot be decoded (" + e.getMessage() + ")");
    }
  }

  static CloudFilesException createCorruptionError(Location file, String reason) {
    return new CloudFilesException(
        ErrorCode.CF_CHECKPOINT_DAMAGED,
        "Cannot use the checkpoint file %s: %s. Restore the whole checkpoint from a backup."
            .formatted(file, reason));
  }

  /** Includes the name, so that a valid file under another file's name is detected. */
  private static int computeChecksum(Location file, byte[] framed, int end) {
    CRC32C checksum = new CRC32C();
    checksum.update(Keys.getName(file.key()).getBytes(UTF_8));
    checksum.update(framed, 0, end);
    return (int) checksum.getValue();
  }
}
