package dev.longshore.sftp.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Forwards loopback connections to a port, counts them, and drops them on request. */
public final class TcpProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger connectionCount = new AtomicInteger();
  private final AtomicLong bytesUntilDrop = new AtomicLong(Long.MAX_VALUE);

  public TcpProxy(int serverPort) throws IOException {
    Thread.startVirtualThread(() -> acceptConnections(serverPort));
  }

  private void acceptConnections(int serverPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        connectionCount.incrementAndGet();
        Thread.startVirtualThread(
            () -> forwardBytes(client, server, new AtomicLong(Long.MAX_VALUE)));
        Thread.startVirtualThread(() -> forwardBytes(server, client, bytesUntilDrop));
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private static void forwardBytes(Socket from, Socket to, AtomicLong budget) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        if (budget.addAndGet(-count) < 0) {
          budget.set(Long.MAX_VALUE);
          return;
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException closed) {
      // The other direction has closed both sockets.
    }
  }

  public int getPort() {
    return listener.getLocalPort();
  }

  public int getConnectionCount() {
    return connectionCount.get();
  }

  /** Drops the connection, once, instead of forwarding more than this many response bytes. */
  public void dropAfter(long byteCount) {
    bytesUntilDrop.set(byteCount);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
