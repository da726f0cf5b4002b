package dev.longshore.core.ledger;

import java.util.Arrays;

/** A number that the ledger stores beside its entries, under a fixed key. The default is 0. */
enum LedgerProperty {
  /** The highest sequence number assigned. */
  LAST_SEQUENCE_NUMBER("ADMITTED"),
  /** The end of the latest planned batch. */
  PLANNED("PLANNED"),
  /** The end of the latest committed batch. */
  COMMITTED("COMMITTED"),
  COMMITTED_AT("COMMITTED_AT"),

  /** While existing files are being recorded as pre-existing: when the stream first started. */
  PRE_EXISTING_BEFORE("EXISTING_BEFORE"),
  /** When the first full listing ended. */
  FIRST_LISTED_AT("FIRST_LISTED_AT"),
  /** When the latest full listing or backfill round started. */
  LISTED_AT("LISTED_AT"),
  FULL_LISTINGS_REQUESTED("LISTINGS_OWED"),
  /** The value of {@link #FULL_LISTINGS_REQUESTED} when the latest full listing started. */
  FULL_LISTINGS_COMPLETED("LISTINGS_PAID"),
  FILTER_FINGERPRINT("SELECTION"),

  QUEUE_FINGERPRINT("QUEUE"),
  /** Set by a graceful stop: when the queue was last seen empty. */
  QUEUE_DRAINED_AT("QUEUE_DRAINED_AT"),
  /** When a new notification rule will have taken effect. */
  PROPAGATED_AT("PROPAGATED_AT"),
  /** The dead-letter count for which a full listing was last requested. */
  DEAD_LETTERS("DEAD_LETTERS"),

  /** 1 in a shared feed's own ledger. */
  IS_FEED("IS_FEED"),
  /** With {@link #FEED_TOKEN}, the {@link FeedPosition} up to which all proposals are durable. */
  FEED_SEGMENT("FEED_SEGMENT"),
  FEED_TOKEN("FEED_TOKEN"),
  /** A hash of the options under which that position was reached. */
  FEED_OPTIONS("FEED_OPTIONS"),
  /** Entries up to this one no longer count as recently read. */
  RECENT_FILES_START("WATCHED"),
  /** The last entry that the change scan checked. */
  CHANGE_SCAN_POSITION("CHANGE_SCAN_POSITION"),
  /** The time up to which the change scan has kept its schedule. */
  CHANGE_SCAN_TIME("CHANGE_SCAN_TIME"),

  /** No earlier entry is marked as changed; 0 if none is. */
  FIRST_CHANGED("FIRST_CHANGED"),
  /** 1 once an entry that replaces earlier rows has been registered. */
  HAS_REPLACEMENTS("HAS_REPLACEMENTS"),

  /** Clean-up has no work left up to this entry. */
  CLEANED("CLEANED"),
  /** The highest entry whose removal has been started. */
  CLEANING("CLEANING"),
  /** Old entries up to this one have been removed. */
  EXPIRED("FORGOTTEN"),
  /** An unknown file modified before this time may have an expired entry, so it is never read. */
  EXPIRED_BEFORE("FORGOTTEN_BEFORE"),

  LAST_REQUEST_NUMBER("REQUESTS");

  private final String storageKey;

  LedgerProperty(String storageKey) {
    this.storageKey = storageKey;
  }

  static LedgerProperty fromStorageKey(String storageKey) {
    return Arrays.stream(values())
        .filter(property -> property.storageKey.equals(storageKey))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("unknown property " + storageKey));
  }

  String getStorageKey() {
    return storageKey;
  }
}
