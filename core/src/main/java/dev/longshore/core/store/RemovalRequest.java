package dev.longshore.core.store;

/**
 * A conditional move or delete of one file version.
 *
 * @param destinationKey the target of a move; empty for a delete
 */
public record RemovalRequest(FileInfo file, String destinationKey) {
  public static RemovalRequest ofDelete(FileInfo file) {
    return new RemovalRequest(file, "");
  }

  public boolean isMove() {
    return !destinationKey.isEmpty();
  }
}
