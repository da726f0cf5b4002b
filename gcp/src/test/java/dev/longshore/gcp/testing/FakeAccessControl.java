package dev.longshore.gcp.testing;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** Records the permission that each request requires, and injects denials and failures. */
public final class FakeAccessControl {
  private final List<String> used = new CopyOnWriteArrayList<>();
  private final Set<String> denied = ConcurrentHashMap.newKeySet();
  private final Queue<Integer> faults = new ConcurrentLinkedQueue<>();

  public List<String> getUsedPermissions() {
    return used;
  }

  public Set<String> getDeniedPermissions() {
    return denied;
  }

  /** Fails the next requests with {@code statuses}. */
  public void failNextRequests(Integer... statuses) {
    faults.addAll(List.of(statuses));
  }

  void checkPermission(String permission) {
    used.add(permission);
    Integer fault = faults.poll();
    if (fault != null) {
      throw new FakeApiException(fault, "Try again later.");
    }
    FakeApiException.checkCondition(!denied.contains(permission), 403, "User not authorized.");
  }
}
