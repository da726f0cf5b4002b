package dev.longshore.core.ledger;

/** Read access to an open ledger, which every typed log includes. Thread-safe. */
public abstract class LedgerView {
  final Ledger ledger;

  LedgerView(Ledger ledger) {
    this.ledger = ledger;
  }

  public String getLedgerId() {
    return ledger.getId();
  }

  public LedgerState getState() {
    return ledger.getState();
  }

  public LedgerIndex getIndex() {
    return ledger.getIndex();
  }
}
