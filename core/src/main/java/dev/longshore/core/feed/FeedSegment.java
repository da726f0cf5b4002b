package dev.longshore.core.feed;

import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.FeedPosition;
import dev.longshore.core.store.FileInfo;
import java.util.List;

/**
 * The file versions that a feed published between two positions.
 *
 * @param writtenAt milliseconds since the epoch
 */
public record FeedSegment(
    FeedPosition start, FeedPosition end, long writtenAt, List<FileInfo> files) {
  static FeedSegment readFrom(BinaryDecoder in) {
    return new FeedSegment(
        FeedPosition.readFrom(in),
        FeedPosition.readFrom(in),
        in.readVarLong(),
        in.readList(item ->
            new FileInfo(
                item.readString(), item.readVarLong(), item.readVarLong(), item.readString())));
  }

  BinaryEncoder writeTo(BinaryEncoder out) {
    start.writeTo(out);
    end.writeTo(out);
    out.writeVarLong(writtenAt).writeVarLong(files.size());
    for (FileInfo file : files) {
      out.writeString(file.key()).writeVarLong(file.size());
      out.writeVarLong(file.modificationTime()).writeString(file.versionTag());
    }
    return out;
  }
}
