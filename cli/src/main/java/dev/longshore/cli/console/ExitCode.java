package dev.longshore.cli.console;

/** The process exit codes. */
public final class ExitCode {
  public static final int OK = 0;

  /** The command completed, but a check failed or no file matched. */
  public static final int CHECK_FAILED = 1;

  public static final int USAGE = 2;
  public static final int FAILED = 3;

  private ExitCode() {}

  public static int of(boolean isSuccess) {
    return isSuccess ? OK : CHECK_FAILED;
  }
}
