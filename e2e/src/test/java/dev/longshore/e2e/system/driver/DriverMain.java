package dev.longshore.e2e.system.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import org.apache.spark.sql.SparkSession;

/** Runs one command for each connection to a Unix socket, until its standard input is closed. */
public final class DriverMain {
  private DriverMain() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    new Thread(DriverMain::exitAtEndOfInput).start();
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      // The socket file exists before the socket listens, so it is renamed after binding.
      Path temporarySocket = Path.of(arguments[0] + ".new");
      server.bind(UnixDomainSocketAddress.of(temporarySocket));
      Files.move(temporarySocket, Path.of(arguments[0]));
      while (true) {
        SocketChannel caller = server.accept();
        new Thread(() -> serveConnection(caller, spark)).start();
      }
    }
  }

  private static void exitAtEndOfInput() {
    new Scanner(System.in, UTF_8).hasNext();
    System.exit(0);
  }

  private static void serveConnection(SocketChannel caller, SparkSession spark) {
    try (caller) {
      Object result;
      try {
        ObjectInputStream request = new ObjectInputStream(Channels.newInputStream(caller));
        result = ((DriverCommand<?>) request.readObject()).run(spark);
      } catch (Exception | Error e) {
        result = new DriverCommandException(e);
      }
      new ObjectOutputStream(Channels.newOutputStream(caller)).writeObject(result);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
