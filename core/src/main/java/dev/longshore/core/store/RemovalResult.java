package dev.longshore.core.store;

/**
 * The result of a conditional delete or move. {@code reason} is empty unless there is detail to
 * report.
 */
public record RemovalResult(Outcome outcome, String reason) {
  public static final RemovalResult DONE = new RemovalResult(Outcome.DONE, "");
  public static final RemovalResult ABSENT = new RemovalResult(Outcome.ABSENT, "");
  public static final RemovalResult CHANGED = new RemovalResult(Outcome.CHANGED, "");
  public static final RemovalResult DESTINATION_EXISTS =
      new RemovalResult(Outcome.DESTINATION_EXISTS, "");

  /** The category of a result. */
  public enum Outcome {
    DONE,
    /**
     * The file did not exist. A store that cannot detect this reports a delete as {@link #DONE}.
     */
    ABSENT,
    /** The key holds another version, which was kept. */
    CHANGED,
    /** A different file exists at the destination; nothing was moved. */
    DESTINATION_EXISTS,
    /** A writer may have the file open; it was kept. */
    IN_USE,
    /** The request failed, but may have taken effect. */
    FAILED
  }

  public static RemovalResult ofFailure(String reason) {
    return new RemovalResult(Outcome.FAILED, reason);
  }
}
