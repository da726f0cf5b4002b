package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.Futures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResumableInputStreamTest {
  private static final Location FILE = Location.parse("s3://data/a");
  private static final byte[] CONTENT = "0123456789".getBytes(UTF_8);

  private final List<Long> requests = new ArrayList<>();

  private InputStream openStream(ResumableInputStream.RangeSource source) throws IOException {
    return new ResumableInputStream(
        FILE,
        CONTENT.length,
        0,
        position -> {
          requests.add(position);
          return source.openAt(position);
        });
  }

  private static InputStream createResponse(long position, int count) {
    return new ByteArrayInputStream(CONTENT, (int) position, count);
  }

  private static InputStream createFailingResponse(Futures.IoSupplier<Integer> read) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return read.get();
      }

      @Override
      public void close() throws IOException {
        throw new SocketException("Socket closed");
      }
    };
  }

  @Test
  void readResumesWithoutLimitWhileMakingProgress() throws IOException {
    assertThat(openStream(position -> createResponse(position, 1))).hasBinaryContent(CONTENT);
    assertThat(requests).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
  }

  @Test
  void readResumesAfterUncheckedFailureAndFailedClose() throws IOException {
    InputStream broken =
        createFailingResponse(() -> {
          throw new UncheckedIOException(new SocketException("Connection reset"));
        });
    assertThat(openStream(position -> requests.size() == 1 ? broken : createResponse(position, 10)))
        .hasBinaryContent(CONTENT);
  }

  @Test
  void failedRequestIsNotRetried() throws IOException {
    InputStream content =
        openStream(position -> {
          if (position > 0) {
            throw new FileChangedException(FILE);
          }
          return createResponse(0, 3);
        });
    assertThatThrownBy(content::readAllBytes).isInstanceOf(FileChangedException.class);
    assertThat(requests).containsExactly(0L, 3L);
  }

  @Test
  void nonIoFailureIsNotRetried() throws IOException {
    InputStream damaged =
        createFailingResponse(() -> {
          throw new IllegalStateException("Wrong checksum");
        });
    assertThatThrownBy(openStream(position -> damaged)::readAllBytes)
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("s3://data/a", "Wrong checksum");
    assertThat(requests).hasSize(1);
  }

  @Test
  void interruptThrowsInterruptedIoException() throws IOException {
    InputStream content = openStream(position -> createResponse(position, 0));
    Thread.currentThread().interrupt();
    assertThatThrownBy(content::read).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(requests).hasSize(1);
  }

  @Test
  void readAfterCloseThrows() throws IOException {
    InputStream content = openStream(position -> createResponse(position, 10));
    content.close();
    assertThatThrownBy(content::read).hasMessageContaining("closed");
  }
}
