package dev.longshore.core.ledger;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What reading a file produced.
 *
 * @param checksum CRC-32C of all stored bytes; null unless one task read them all
 */
public record ReadStatistics(long rowCount, long rescuedRowCount, @Nullable Integer checksum)
    implements Serializable {
  /** The statistics of a file that no task opened. */
  public static final ReadStatistics NO_ROWS = new ReadStatistics(0, 0, null);

  /** Combines two splits of one file, which then has no checksum. */
  public ReadStatistics addSplit(ReadStatistics other) {
    return new ReadStatistics(
        rowCount + other.rowCount, rescuedRowCount + other.rescuedRowCount, null);
  }

  public void writeTo(BinaryEncoder out) {
    out.writeVarLong(rowCount).writeVarLong(2 * rescuedRowCount + (checksum == null ? 0 : 1));
    if (checksum != null) {
      out.writeFixedInt(checksum);
    }
  }

  public static ReadStatistics readFrom(BinaryDecoder in) {
    long rowCount = in.readVarLong();
    long rescuedAndFlag = in.readVarLong();
    return new ReadStatistics(
        rowCount, rescuedAndFlag >> 1, (rescuedAndFlag & 1) == 0 ? null : in.readFixedInt());
  }
}
