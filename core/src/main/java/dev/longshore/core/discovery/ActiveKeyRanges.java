package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.feed.FeedDirectory;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.ledger.LedgerView;
import dev.longshore.core.listing.KeyRange;
import dev.longshore.core.listing.ListingPlan;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The key ranges where new files are likely: after the highest key of each {@link KeyPattern}, and
 * around recent out-of-order keys. They are derived from the ledger, so they survive a restart.
 */
final class ActiveKeyRanges {
  private static final int MAX_TRACKED_KEYS = 20_000;
  private static final int COUNTER_DIGITS = 3;

  /** Concurrent writers finish slightly out of order. */
  private static final int RANGE_MARGIN_KEYS = 100;

  /** The margins on one side of all ranges together span about this many directories. */
  private static final double TOTAL_MARGIN_DIRECTORIES = 200;

  private static final long LATE_ARRIVAL_TTL = Duration.ofMinutes(15).toMillis();

  /** Measured from the source's newest file, so that no range expires while all writers pause. */
  private static final long HIGHEST_KEY_TTL = Duration.ofDays(3).toMillis();

  private record KeyActivity(String key, long time) {}

  private final LedgerView ledger;
  private final LedgerIndex index;
  private final Clock clock;
  private final String base;
  private final Comparator<String> order;
  private final Map<String, KeyActivity> highestKeys = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<String, KeyActivity> lateArrivals = new LinkedHashMap<>();
  private long seenUpTo;
  private long savedUpTo;
  private String directory;
  private KeyPattern directoryPattern;
  private String lastKey = "";
  private KeyPattern lastPattern;
  private @Nullable ListingPlan plan;
  private long planMarginKeys;

  ActiveKeyRanges(FileFilter filter, LedgerView ledger, Clock clock) throws IOException {
    this.ledger = ledger;
    this.clock = clock;
    index = ledger.getIndex();
    base = filter.getBase().key();
    order =
        filter.getStore() instanceof ObjectStore objects ? objects.getKeyOrder() : Keys.BYTE_ORDER;
    directory = base;
    directoryPattern = KeyPattern.ofDirectory(base, base);
    lastPattern = directoryPattern;
    index.getCachedValue(getCacheKey()).map(BinaryDecoder::new).ifPresent(this::restoreState);
  }

  /**
   * Plans the active ranges, and the directories in which a new partition would appear.
   *
   * @param directoryCount the number of directories in the source; 0 if unknown or an object store
   */
  ListingPlan planListing(List<String> splitPoints, long directoryCount) throws IOException {
    long previousSeenUpTo = seenUpTo;
    readNewEntries();
    boolean hasChanged = removeExpiredKeys() || seenUpTo != previousSeenUpTo;
    long marginKeys = computeMarginKeys(directoryCount);
    if (plan == null || hasChanged || marginKeys != planMarginKeys) {
      plan = createPlan(marginKeys);
      planMarginKeys = marginKeys;
    }
    return new ListingPlan(plan.ranges(), plan.parents(), splitPoints);
  }

  /** Returns whether any key was removed. */
  private boolean removeExpiredKeys() {
    int previousCount = getTrackedKeyCount();
    long newest = highestKeys.values().stream().mapToLong(KeyActivity::time).max().orElse(0);
    highestKeys.values().removeIf(end -> end.time < newest - HIGHEST_KEY_TTL);
    lateArrivals.values().removeIf(arrival -> arrival.time < clock.getMillis() - LATE_ARRIVAL_TTL);
    return getTrackedKeyCount() < previousCount;
  }

  private int getTrackedKeyCount() {
    return highestKeys.size() + lateArrivals.size();
  }

  /** Each directory costs a lookup, so many ranges get narrower margins, down to one directory. */
  private long computeMarginKeys(long directoryCount) {
    if (directoryCount == 0) {
      return RANGE_MARGIN_KEYS;
    }
    double keysPerDirectory =
        Math.max(1, ledger.getState().getEntryCount() / (double) directoryCount);
    double directories = Math.max(1, TOTAL_MARGIN_DIRECTORIES / Math.max(1, getTrackedKeyCount()));
    return Math.min(RANGE_MARGIN_KEYS, Math.round(directories * keysPerDirectory));
  }

  private ListingPlan createPlan(long marginKeys) throws IOException {
    List<KeyRange> ranges = new ArrayList<>();
    Set<String> parents = new HashSet<>();
    NavigableSet<String> keys = new TreeSet<>(order);
    keys.addAll(lateArrivals.keySet());
    for (KeyActivity end : highestKeys.values()) {
      keys.add(end.key);
      Optional.ofNullable(getKeyPattern(end.key).randomDirectory())
          .map(KeyRange::ofDirectory)
          .ifPresent(ranges::add);
      for (String ancestor = Keys.getParent(end.key); ancestor.length() > base.length(); ) {
        ancestor = Keys.getParent(ancestor);
        parents.add(ancestor);
      }
    }
    addRangesAround(keys, marginKeys, ranges);
    // Most new names of any kind sort last.
    ranges.add(
        new KeyRange(index.findKeyAtDistance(Keys.getUpperBound(base), -1).orElse(""), null));
    return new ListingPlan(KeyRange.mergeRanges(ranges, order), parents, List.of());
  }

  private void addRangesAround(NavigableSet<String> keys, long marginKeys, List<KeyRange> ranges)
      throws IOException {
    for (String key = keys.isEmpty() ? null : keys.first(); key != null; ) {
      KeyRange range =
          KeyRange.ofNeighbors(
              key,
              index.findKeyAtDistance(key, -marginKeys).orElse(""),
              index.findKeyAtDistance(key, marginKeys).orElse(null),
              order);
      ranges.add(range);
      String upTo = range.upTo();
      key = upTo == null ? null : keys.ceiling(upTo);
    }
  }

  private void readNewEntries() throws IOException {
    long lastSequenceNumber = ledger.getState().lastSequenceNumber();
    long firstListedAt = ledger.getState().firstListedAt();
    index.forEach(seenUpTo, lastSequenceNumber, entry -> addEntry(entry, firstListedAt));
    seenUpTo = lastSequenceNumber;
    if (seenUpTo - savedUpTo >= 10_000) {
      index.putCachedValue(getCacheKey(), encodeState());
      savedUpTo = seenUpTo;
    }
  }

  private void addEntry(FileEntry entry, long firstListedAt) {
    String key = entry.file().key();
    if (!key.startsWith(base)) {
      return;
    }
    // A feed registers an old file again when its entry has expired.
    boolean isRepeat =
        entry.state() == FileEntry.IngestionState.PUBLISHED
            && entry.discoveredAt() - entry.file().modificationTime()
                > FeedDirectory.RETENTION.toMillis();
    boolean isArrival = firstListedAt != 0 && entry.discoveredAt() > firstListedAt && !isRepeat;
    long time =
        isArrival
            ? entry.discoveredAt()
            : Math.min(entry.file().modificationTime(), entry.discoveredAt());
    String patternName = getKeyPattern(key).name();
    KeyActivity end = highestKeys.getOrDefault(patternName, new KeyActivity(key, time));
    boolean advances = KeyPattern.compareNaturally(key, end.key) >= 0;
    putBounded(
        highestKeys,
        patternName,
        new KeyActivity(advances ? key : end.key, Math.max(time, end.time)));
    if (isArrival && !advances) {
      putBounded(lateArrivals, key, new KeyActivity(key, time));
    }
  }

  private KeyPattern getKeyPattern(String key) {
    if (!key.startsWith(directory) || key.indexOf('/', directory.length()) >= 0) {
      directory = Keys.getParent(key);
      directoryPattern = KeyPattern.ofDirectory(base, directory);
    } else if (differsOnlyInLastDigits(key, lastKey)) {
      return lastPattern;
    }
    lastKey = key;
    lastPattern = directoryPattern.ofFile(key);
    return lastPattern;
  }

  /** Avoids matching the regular expressions, which is most of the work on a long history. */
  private static boolean differsOnlyInLastDigits(String key, String other) {
    if (key.length() != other.length()) {
      return false;
    }
    int index = key.length() - 1;
    while (index >= 0
        && !Character.isDigit(key.charAt(index))
        && key.charAt(index) == other.charAt(index)) {
      index--;
    }
    for (int remaining = COUNTER_DIGITS;
        remaining > 0
            && index >= 0
            && Character.isDigit(key.charAt(index))
            && Character.isDigit(other.charAt(index));
        remaining--) {
      index--;
    }
    return key.regionMatches(0, other, 0, index + 1);
  }

  private static void putBounded(
      Map<String, KeyActivity> activities, String name, KeyActivity activity) {
    activities.put(name, activity);
    if (activities.size() > MAX_TRACKED_KEYS) {
      activities.remove(activities.keySet().iterator().next());
    }
  }

  private String getCacheKey() {
    return "hot/" + base;
  }

  private byte[] encodeState() {
    BinaryEncoder out = new BinaryEncoder().writeVarLong(seenUpTo);
    for (Map<String, KeyActivity> activities : List.of(highestKeys, lateArrivals)) {
      out.writeVarLong(activities.size());
      activities.forEach((name, activity) ->
          out.writeString(name).writeString(activity.key).writeVarLong(activity.time));
    }
    return out.toBytes();
  }

  private void restoreState(BinaryDecoder in) {
    seenUpTo = in.readVarLong();
    savedUpTo = seenUpTo;
    for (Map<String, KeyActivity> activities : List.of(highestKeys, lateArrivals)) {
      for (int remaining = in.readCount(); remaining > 0; remaining--) {
        activities.put(in.readString(), new KeyActivity(in.readString(), in.readVarLong()));
      }
    }
  }
}
