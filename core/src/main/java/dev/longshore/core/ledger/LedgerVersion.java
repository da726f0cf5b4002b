package dev.longshore.core.ledger;

/**
 * One state of one ledger: after that log file, as written by that run of a driver. The writer id
 * distinguishes two histories that forked when a checkpoint was restored.
 */
record LedgerVersion(String ledgerId, long logNumber, long writerId) {
  static LedgerVersion readFrom(BinaryDecoder in) {
    return new LedgerVersion(in.readString(), in.readVarLong(), in.readVarLong());
  }

  BinaryEncoder writeTo(BinaryEncoder out) {
    return out.writeString(ledgerId).writeVarLong(logNumber).writeVarLong(writerId);
  }
}
