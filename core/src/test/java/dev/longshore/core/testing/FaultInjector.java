package dev.longshore.core.testing;

import java.io.IOException;

/** Injects faults before and after each request to a fake service. */
public interface FaultInjector {
  FaultInjector NONE = (operation, key) -> {};

  /** May throw, in which case the request has no effect. */
  void beforeRequest(String operation, String key) throws IOException;

  /** May throw although the request has taken effect. */
  default void afterRequest(String operation, String key) throws IOException {}
}
