package dev.longshore.core.discovery;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.options.SourceOptions.BacklogOrder;
import dev.longshore.core.store.Keys;
import java.util.Comparator;

/**
 * The order in which buffered files get their sequence numbers.
 *
 * @param isStrict whether the order must hold across a whole listing, which is then buffered
 */
record RegistrationOrder(Comparator<FileEntry> comparator, boolean isStrict) {
  private static final Comparator<FileEntry> BY_PATH =
      Comparator.comparing(entry -> entry.file().key(), Keys.BYTE_ORDER);
  private static final Comparator<FileEntry> BY_TIME =
      Comparator.comparingLong(entry -> entry.file().modificationTime());

  static RegistrationOrder of(Options options) {
    boolean isStrict = options.isSet(SourceOptions.BACKLOG_ORDER);
    if (isStrict && options.get(NotificationOptions.USE_NOTIFICATIONS)) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "Cannot use %s with %s, because a queue delivers events in no order. Remove one of them."
              .formatted(SourceOptions.BACKLOG_ORDER, NotificationOptions.USE_NOTIFICATIONS));
    }
    return new RegistrationOrder(
        switch (options.find(SourceOptions.BACKLOG_ORDER).orElse(BacklogOrder.OLDEST_FIRST)) {
          case PATH -> BY_PATH;
          case OLDEST_FIRST -> BY_TIME.thenComparing(BY_PATH);
          case NEWEST_FIRST -> BY_TIME.reversed().thenComparing(BY_PATH);
        },
        isStrict);
  }
}
