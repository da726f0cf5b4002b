package dev.longshore.core.simulation;

/** A broken guarantee, as opposed to a failure of the simulation itself. */
final class OracleViolation extends AssertionError {
  OracleViolation(String message) {
    super(message);
  }
}
