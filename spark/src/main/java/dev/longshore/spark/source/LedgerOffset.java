package dev.longshore.spark.source;

import dev.longshore.core.stream.StreamOffset;
import org.apache.spark.sql.execution.streaming.Offset;

/** Adapts a {@link StreamOffset} to Spark's offset type. */
final class LedgerOffset extends Offset {
  private final String json;

  LedgerOffset(StreamOffset offset) {
    json = offset.toJson();
  }

  /** Offsets that Spark recovers from its log have a different class, so this parses the JSON. */
  static StreamOffset parse(org.apache.spark.sql.connector.read.streaming.Offset offset) {
    return StreamOffset.parse(offset.json());
  }

  @Override
  public String json() {
    return json;
  }
}
