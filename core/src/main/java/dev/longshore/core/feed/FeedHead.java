package dev.longshore.core.feed;

import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.FeedPosition;
import dev.longshore.core.store.Location;

/**
 * The state of a feed, which its writer replaces with each segment and as a heartbeat.
 *
 * @param source the directory whose files are published
 * @param hiddenNameRegex the feed's {@code ignoredPathSegmentRegex}; empty for the default rule
 * @param hasLinks whether the source contains a symbolic link
 * @param ledgerId the feed's own ledger
 * @param sequenceNumber the last published entry of that ledger
 * @param position the last segment
 * @param roundCount increases when a round of discovery has been published that began after the
 *     previous increase. Two increases thus cover every file that was available before the first,
 *     without comparing the clocks of two machines
 * @param lagMillis the time since the start of the last round that was completed
 * @param writtenAt milliseconds since the epoch, on the writer's clock
 */
public record FeedHead(
    Location source,
    String hiddenNameRegex,
    boolean hasLinks,
    String ledgerId,
    long sequenceNumber,
    FeedPosition position,
    long roundCount,
    long lagMillis,
    long writtenAt) {
  static FeedHead readFrom(BinaryDecoder in) {
    return new FeedHead(
        new Location(in.readString(), in.readString(), in.readString()),
        in.readString(),
        in.readBoolean(),
        in.readString(),
        in.readVarLong(),
        FeedPosition.readFrom(in),
        in.readVarLong(),
        in.readVarLong(),
        in.readVarLong());
  }

  BinaryEncoder writeTo(BinaryEncoder out) {
    out.writeString(source.scheme()).writeString(source.authority()).writeString(source.key());
    out.writeString(hiddenNameRegex).writeBoolean(hasLinks);
    position.writeTo(out.writeString(ledgerId).writeVarLong(sequenceNumber));
    return out.writeVarLong(roundCount).writeVarLong(lagMillis).writeVarLong(writtenAt);
  }
}
