package dev.longshore.core.stream;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/** Closes a stream's resources in reverse order, even if some of them fail. */
final class Closer implements Closeable {
  private final Deque<Closeable> resources = new ArrayDeque<>();

  <T extends Closeable> T addResource(T resource) {
    resources.push(resource);
    return resource;
  }

  Executor createExecutor(StreamConfig.ExecutorFactory threads, String name, int size) {
    Executor pool = threads.createExecutor(name, size);
    if (pool instanceof ExecutorService service) {
      resources.push(service::shutdown);
    }
    return pool;
  }

  @Override
  public void close() throws IOException {
    if (!resources.isEmpty()) {
      Closeable newest = resources.pop();
      try (this) {
        newest.close();
      }
    }
  }
}
