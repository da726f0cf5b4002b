package dev.longshore.cli.jobs;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.longshore.cli.console.Formatters;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.UnaryOperator;

/** Labels each line of one job's output, and writes only whole lines to a shared stream. */
final class JobOutput extends Writer {
  private final PrintWriter target;
  private final UnaryOperator<String> labeler;
  private final StringBuilder line = new StringBuilder();

  private JobOutput(PrintWriter target, UnaryOperator<String> labeler) {
    this.target = target;
    this.labeler = labeler;
  }

  /** Prefixes each line with {@code jobName}. */
  static PrintWriter createTextWriter(PrintWriter target, String jobName) {
    String prefix = Formatters.escapeControlCharacters(jobName) + ": ";
    return new PrintWriter(new JobOutput(target, text -> prefix + text));
  }

  /** Adds the key {@code job} to each line, which must be a JSON object that is not empty. */
  static PrintWriter createJsonWriter(PrintWriter target, String jobName) {
    String quotedName = new String(JsonStringEncoder.getInstance().quoteAsString(jobName));
    String prefix = "{\"job\":\"%s\",".formatted(Formatters.escapeControlCharacters(quotedName));
    return new PrintWriter(new JobOutput(target, json -> prefix + json.substring(1)));
  }

  @Override
  public void write(char[] buffer, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (buffer[i] == '\n') {
        target.println(labeler.apply(line.toString()));
        target.flush();
        line.setLength(0);
      } else {
        line.append(buffer[i]);
      }
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
