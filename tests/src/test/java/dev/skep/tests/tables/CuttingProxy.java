package dev.skep.tests.tables;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/** Stands before a PostgreSQL on this machine, and cuts a client off as it commits. */
final class CuttingProxy implements AutoCloseable {
  /**
   * A transaction that stores one of these names is cut. The database's side of the connection
   * stays open.
   */
  enum Cut {
    ANSWER_LOST,
    COMMIT_LOST
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();

  private final String url;

  CuttingProxy(String databaseUrl) throws IOException {
    int databasePort = URI.create(databaseUrl.substring("jdbc:".length())).getPort();
    url = databaseUrl.replace(":" + databasePort, ":" + listener.getLocalPort());
    Thread.startVirtualThread(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              Socket database = new Socket(InetAddress.getLoopbackAddress(), databasePort);
              sockets.addAll(List.of(client, database));
              Thread.startVirtualThread(() -> pump(client, database));
              Thread.startVirtualThread(
                  new FutureTask<>(
                      () -> database.getInputStream().transferTo(client.getOutputStream())));
            }
          } catch (IOException _) {
            // Closed.
          }
        });
  }

  String url() {
    return url;
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    Cut cut = null;
    try {
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        String message = new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
        boolean cutHere = cut != null && message.contains("COMMIT\0");
        if (cutHere) {
          from.close();
        }
        if (!cutHere || cut == Cut.ANSWER_LOST) {
          to.getOutputStream().write(buffer, 0, count);
        }
        cut =
            Arrays.stream(Cut.values())
                .filter(how -> message.contains(how.name()))
                .findAny()
                .orElse(cut);
      }
    } catch (IOException _) {
      // Cut.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
