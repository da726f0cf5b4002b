package dev.longshore.core.stream;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A position in one ledger. A batch is the files between two offsets, identical on every replay.
 *
 * @param sequenceNumber the last entry that is included
 */
public record StreamOffset(String ledgerId, long sequenceNumber) {
  private static final Pattern JSON =
      Pattern.compile("\\{\"seqNum\":(\\d{1,18}),\"sourceVersion\":1,\"ledgerId\":\"([\\w-]+)\"}");

  public String toJson() {
    return "{\"seqNum\":"
        + sequenceNumber
        + ",\"sourceVersion\":1,\"ledgerId\":\""
        + ledgerId
        + "\"}";
  }

  public static StreamOffset parse(String json) {
    Matcher offset = JSON.matcher(json.strip());
    if (!offset.matches()) {
      throw new CloudFilesException(
          ErrorCode.CF_FOREIGN_CHECKPOINT,
          ("The checkpoint holds the offset %.200s, which this Longshore did not write. Use a new"
                  + " checkpoint; `longshore adopt` makes one that repeats no file.")
              .formatted(json));
    }
    return new StreamOffset(offset.group(2), Long.parseLong(offset.group(1)));
  }
}
