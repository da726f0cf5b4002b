package dev.longshore.cli.setup;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.options.NotificationOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The estimated cost of each discovery mode, in dollars per month.
 *
 * @param notificationCost null if notifications cannot be set up
 */
record ModeRecommendation(double listingCost, @Nullable Double notificationCost) {
  /** A smaller saving does not justify the additional permissions and cloud resources. */
  private static final double MIN_MONTHLY_SAVING = 2;

  @JsonProperty
  String mode() {
    return notificationCost != null && listingCost - notificationCost > MIN_MONTHLY_SAVING
        ? "notifications"
        : "listing";
  }

  String formatText(Duration pollInterval) {
    String choice =
        mode().equals("listing")
            ? "listing, which is the default"
            : "notifications (-o %s=true)".formatted(NotificationOptions.USE_NOTIFICATIONS);
    if (listingCost == 0) {
      return "Recommended: %s. It costs nothing here.".formatted(choice);
    }
    return "Recommended: %s. With a poll every %s, listing costs about %s a month%s."
        .formatted(
            choice,
            Formatters.formatDuration(pollInterval.toMillis()),
            Formatters.formatDollars(listingCost),
            notificationCost == null
                ? ""
                : ", and notifications " + Formatters.formatDollars(notificationCost));
  }
}
