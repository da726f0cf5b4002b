package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Records how far a stream has followed a shared feed, or that the ledger is a feed's. */
public final class FeedState extends LedgerView {
  FeedState(Ledger ledger) {
    super(ledger);
  }

  /** Returns whether this is a feed's own ledger, whose entries no stream may take as its own. */
  public boolean isFeed() {
    return ledger.getProperty(LedgerProperty.IS_FEED) != 0;
  }

  public void markAsFeed() throws IOException {
    ledger.setProperties(Map.of(LedgerProperty.IS_FEED, 1L));
  }

  /** Returns empty if there is no position, or it was reached under other options. */
  public Optional<FeedPosition> findPosition(long optionsFingerprint) {
    long token = ledger.getProperty(LedgerProperty.FEED_TOKEN);
    return token == 0 || ledger.getProperty(LedgerProperty.FEED_OPTIONS) != optionsFingerprint
        ? Optional.empty()
        : Optional.of(new FeedPosition(ledger.getProperty(LedgerProperty.FEED_SEGMENT), token));
  }

  /** A crash may lose this position, which only repeats work. */
  public void setPosition(FeedPosition position, long optionsFingerprint) {
    synchronized (ledger) {
      ledger.setPropertyLazily(LedgerProperty.FEED_SEGMENT, position.segmentNumber());
      ledger.setPropertyLazily(LedgerProperty.FEED_TOKEN, position.token());
      ledger.setPropertyLazily(LedgerProperty.FEED_OPTIONS, optionsFingerprint);
    }
  }
}
