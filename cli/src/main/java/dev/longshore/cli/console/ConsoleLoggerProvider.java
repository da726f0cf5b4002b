package dev.longshore.cli.console;

import dev.longshore.core.options.Options;
import dev.longshore.format.schema.SchemaNotices;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Logs Longshore's warnings to standard error, one per line, or all loggers with {@code --verbose}.
 */
public final class ConsoleLoggerProvider implements SLF4JServiceProvider {
  private static volatile boolean isVerbose;

  private static final Set<String> SECRETS = new CopyOnWriteArraySet<>();

  /** Registers secret option values for redaction, since Spark logs source options verbatim. */
  static void registerSecrets(Options options) {
    Map<String, String> publicOptions = options.withoutSecrets().asMap();
    SECRETS.addAll(
        options.asMap().entrySet().stream()
            .filter(option ->
                !publicOptions.containsKey(option.getKey()) && !option.getValue().isEmpty())
            .map(Map.Entry::getValue)
            .toList());
  }

  private static String redactSecrets(String text) {
    for (String secret : SECRETS) {
      text = text.replace(secret, "***");
    }
    return text;
  }

  /** Has no effect under {@code spark-submit}, whose logging has started by then. */
  public static void installProvider(boolean verbose) {
    isVerbose = verbose;
    System.setProperty("slf4j.provider", ConsoleLoggerProvider.class.getName());
    System.setProperty("slf4j.internal.verbosity", "ERROR");
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    // ingest prints schema notices itself, so that spark-submit shows them too.
    return name ->
        isVerbose
                || (name.startsWith("dev.longshore.")
                    && !name.equals(SchemaNotices.class.getName()))
            ? new ConsoleLogger()
            : NOPLogger.NOP_LOGGER;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  private static final class ConsoleLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    @Override
    protected void handleNormalizedLoggingCall(
        Level level, Marker marker, String pattern, Object[] arguments, @Nullable Throwable cause) {
      String line =
          level
              + " "
              + redactSecrets(
                  String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)));
      if (isVerbose) {
        String trace =
            cause == null ? "" : "\n" + redactSecrets(Formatters.formatStackTrace(cause));
        System.err.println(Instant.now() + " " + Formatters.escapeControlCharacters(line) + trace);
      } else {
        System.err.println(
            Formatters.escapeControlCharacters(
                cause == null ? line : line + ": " + cause.getMessage()));
      }
    }

    @Override
    protected String getFullyQualifiedCallerName() {
      return ConsoleLogger.class.getName();
    }

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return false;
    }

    @Override
    public boolean isInfoEnabled() {
      return isVerbose;
    }

    @Override
    public boolean isWarnEnabled() {
      return true;
    }

    @Override
    public boolean isErrorEnabled() {
      return true;
    }
  }
}
