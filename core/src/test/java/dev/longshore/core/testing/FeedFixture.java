package dev.longshore.core.testing;

import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.FeedService;
import dev.longshore.core.stream.StreamConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

/** The configuration of a shared feed on the source of a {@link StreamFixture}. */
public final class FeedFixture {
  public static final Location LOCATION = Location.parse("mem://feed/data/");

  public final Map<String, String> options = new HashMap<>();
  public String source = "mem://data/in";
  public Location location = LOCATION;

  private final StreamFixture streams;
  private final Path indexRoot;

  public FeedFixture(StreamFixture streams) {
    this.streams = streams;
    indexRoot = streams.indexRoot;
  }

  /** Makes the fixture's stream follow this feed. */
  public void setStreamOptions() {
    streams.setOption("useManagedFileEvents", true).setOption("fileEventsLocation", location);
  }

  public FeedService startFeed() throws IOException {
    return new FeedService(
        new StreamConfig(
            source,
            FeedService.getLedgerDirectory(location),
            Options.of(options),
            streams,
            ZoneOffset.UTC,
            1,
            indexRoot,
            streams.clock,
            streams.executorFactory,
            ChangePolicy.IGNORE));
  }
}
