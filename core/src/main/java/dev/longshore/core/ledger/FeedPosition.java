package dev.longshore.core.ledger;

/**
 * The end of one segment of a shared feed.
 *
 * @param segmentNumber counts the feed's segments
 * @param token a random value that identifies the segment and all before it. It distinguishes a
 *     feed that was recreated, restored or written by a fenced process
 */
public record FeedPosition(long segmentNumber, long token) {
  public static FeedPosition readFrom(BinaryDecoder in) {
    return new FeedPosition(in.readVarLong(), in.readVarLong());
  }

  public void writeTo(BinaryEncoder out) {
    out.writeVarLong(segmentNumber).writeVarLong(token);
  }
}
