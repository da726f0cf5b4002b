package dev.longshore.cli.console;

import java.io.PrintWriter;
import java.util.Optional;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar that is drawn only on a terminal and erased on close. Thread-safe. */
public final class ProgressIndicator implements AutoCloseable {
  /** Set by {@code bin/longshore} when standard error is a terminal. */
  private static final String TERMINAL_PROPERTY = "longshore.terminal";

  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 200;

  private final PrintWriter err;
  private final Optional<ProgressBar> bar;

  ProgressIndicator(PrintWriter err, String task, boolean isEnabled) {
    this.err = err;
    bar =
        isEnabled && Boolean.getBoolean(TERMINAL_PROPERTY)
            ? Optional.of(createBar(task))
            : Optional.empty();
  }

  private ProgressBar createBar(String task) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(-1)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(REDRAW_MILLIS)
        .continuousUpdate()
        .hideEta()
        .setConsumer(new DelegatingProgressBarConsumer(this::drawLine, WIDTH))
        .build();
  }

  private void drawLine(String line) {
    err.print(line + "\r");
    err.flush();
  }

  public boolean isVisible() {
    return bar.isPresent();
  }

  public void updateProgress(long completedCount, long totalCount) {
    bar.ifPresent(visibleBar ->
        visibleBar
            .maxHint(Math.max(1, Math.max(completedCount, totalCount)))
            .stepTo(completedCount));
  }

  @Override
  public void close() {
    bar.ifPresent(visibleBar -> {
      visibleBar.close();
      drawLine(" ".repeat(WIDTH));
    });
  }
}
