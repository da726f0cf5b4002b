package dev.longshore.cli.console;

/** A failed precondition of a command. The message gives the cause and the remedy. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CommandException(String message) {
    super(message);
  }
}
