package dev.longshore.format;

/** The session settings of tests that run without Spark. */
public final class TestSettings {
  public static final SessionSettings UTC =
      SessionSettings.DEFAULTS.with("spark.sql.session.timeZone", "UTC");

  private TestSettings() {}
}
