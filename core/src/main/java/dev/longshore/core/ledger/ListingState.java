package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.Map;

/** Records which full listings have been requested and completed. */
public final class ListingState extends LedgerView {
  ListingState(Ledger ledger) {
    super(ledger);
  }

  /** Durably requests a full listing that starts after this call. */
  public void requestFullListing() throws IOException {
    synchronized (ledger) {
      ledger.setProperties(Map.of(LedgerProperty.FULL_LISTINGS_REQUESTED, getRequestedCount() + 1));
    }
  }

  /** Requests a full listing for a reason that the next start would detect again. */
  public void requestFullListingInThisRun() {
    synchronized (ledger) {
      ledger.setPropertyLazily(LedgerProperty.FULL_LISTINGS_REQUESTED, getRequestedCount() + 1);
    }
  }

  public long getRequestedCount() {
    return ledger.getProperty(LedgerProperty.FULL_LISTINGS_REQUESTED);
  }

  public long getCompletedCount() {
    return ledger.getProperty(LedgerProperty.FULL_LISTINGS_COMPLETED);
  }

  public boolean isFullListingRequested() {
    return getRequestedCount() > getCompletedCount();
  }

  /**
   * Records that every file that existed at {@code startedAt} has been proposed.
   *
   * @param requestedCount the value of {@link #getRequestedCount} at that time
   */
  public void completeFullListing(long startedAt, long requestedCount, long now)
      throws IOException {
    if (getState().firstListedAt() == 0) {
      // Durable immediately: from here on, no file counts as pre-existing.
      ledger.setProperties(
          Map.of(LedgerProperty.FIRST_LISTED_AT, now, LedgerProperty.PRE_EXISTING_BEFORE, 0L));
    }
    ledger.setPropertyLazily(LedgerProperty.FULL_LISTINGS_COMPLETED, requestedCount);
    setLastListedAt(startedAt);
  }

  public void setLastListedAt(long time) {
    long previous = getState().lastListedAt();
    if (time - previous >= 1000 || time < previous) {
      ledger.setPropertyLazily(LedgerProperty.LISTED_AT, time);
    }
  }

  public long getFilterFingerprint() {
    return ledger.getProperty(LedgerProperty.FILTER_FINGERPRINT);
  }

  /** Also requests a full listing, and restarts clean-up, which skips files outside the filter. */
  public void changeFilterFingerprint(long fingerprint) throws IOException {
    ledger.setProperties(
        Map.of(
            LedgerProperty.FILTER_FINGERPRINT,
            fingerprint,
            LedgerProperty.FULL_LISTINGS_REQUESTED,
            getRequestedCount() + 1,
            LedgerProperty.CLEANED,
            0L));
  }
}
