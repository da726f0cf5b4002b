package dev.longshore.format.schema;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers each {@link SchemaNotice} of this process to the log and to subscribers. */
public final class SchemaNotices {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaNotices.class);
  private static final List<Consumer<SchemaNotice>> SUBSCRIBERS = new CopyOnWriteArrayList<>();

  /** Closing it unsubscribes. */
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  private SchemaNotices() {}

  /** Calls {@code subscriber} for each notice, on the thread that infers or evolves the schema. */
  public static Subscription subscribe(Consumer<SchemaNotice> subscriber) {
    SUBSCRIBERS.add(subscriber);
    return () -> SUBSCRIBERS.remove(subscriber);
  }

  static void publishNotice(SchemaNotice notice) {
    LOG.warn("{}", notice.message().replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?"));
    SUBSCRIBERS.forEach(subscriber -> subscriber.accept(notice));
  }
}
