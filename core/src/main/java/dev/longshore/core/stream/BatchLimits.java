package dev.longshore.core.stream;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.util.Optional;

/** How large a batch may be. The file that reaches the byte limit is included. */
record BatchLimits(long maxFiles, long maxBytes) {
  static final BatchLimits NONE = new BatchLimits(Long.MAX_VALUE, Long.MAX_VALUE);

  private static final long FILES_PER_SLOT = 25_000;
  private static final long BYTES_PER_SLOT = 2L << 30;

  /** The driver holds the batch's files on its heap. */
  private static final long MAX_FILES = 200_000;

  /** Without limits from the user, enough to give every task slot several full tasks. */
  static BatchLimits of(Options options, int taskSlots) {
    Optional<Long> files = options.find(SourceOptions.MAX_FILES_PER_TRIGGER).map(Long::valueOf);
    int slots = Math.max(2, taskSlots);
    return new BatchLimits(
        files.orElse(Math.min(MAX_FILES, FILES_PER_SLOT * slots)),
        options
            .find(SourceOptions.MAX_BYTES_PER_TRIGGER)
            .orElse(files.isPresent() ? Long.MAX_VALUE : BYTES_PER_SLOT * slots));
  }
}
