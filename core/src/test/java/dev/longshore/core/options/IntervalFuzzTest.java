package dev.longshore.core.options;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.CloudFilesException;
import java.util.Map;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalFuzzTest {
  private static final long NOW = 1_900_000_000_000L;

  @ValueSource(
      strings = {
        "14 days",
        "INTERVAL 1 month 2.5 hours",
        "999999999999 weeks",
        "1000 years",
        "-1 day",
        "0s"
      })
  @FuzzTest(maxDuration = "30s")
  void parseRejectsTextOrReturnsNonNegativeInterval(String text) {
    Options options =
        Options.of(Map.of(SourceOptions.BACKFILL_INTERVAL.getKey(), String.valueOf(text)));
    Interval interval;
    try {
      interval = options.get(SourceOptions.BACKFILL_INTERVAL);
    } catch (CloudFilesException error) {
      assertThat(error).hasMessageContaining("backfillInterval");
      return;
    }
    assertThat(NOW).isBetween(interval.subtractFrom(NOW), interval.addTo(NOW));
    assertThat(interval.toApproximateMillis()).isNotNegative();
  }
}
