package dev.skep.bench.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** The HiveServer2 that judges. Its answers are kept in a folder, so a second run is quick. */
final class Peer {
  private final Server server;
  private final Path folder;

  Peer(Server server, Path folder) throws IOException, SQLException {
    this.server = server;
    this.folder = Files.createDirectories(folder);
    // Vectorized operators have faults that Hive's own classes do not.
    server.run("SET hive.vectorized.execution.enabled=false");
  }

  Answer ask(String query) throws IOException, SQLException {
    // Hive's lexer lacks ANTI, and its optimizer's own anti joins lose rows.
    String sql =
        query.replaceFirst(
            "(?<from>SELECT .*) LEFT ANTI (?<join>JOIN .*?)(?= ;; |$)",
            "SET hive.auto.convert.anti.join=false ;; ${from} LEFT ${join} WHERE b.id IS NULL ;; SET hive.auto.convert.anti.join=true");
    if (!Files.exists(file(sql))) {
      store(sql, server.ask(sql));
    }
    return load(sql);
  }

  Answer askWithout(String setting, String sql) throws IOException, SQLException {
    return ask("SET %1$s=false ;; %2$s ;; SET %1$s=true".formatted(setting, sql));
  }

  /** The answer that came in a batch, if one did. Its neighbours there may have changed it. */
  Answer glance(Query query) throws IOException, SQLException {
    return Files.exists(file(batched(query))) ? load(batched(query)) : ask(query.sql());
  }

  /** Asks queries of one family in batches, for {@link #glance}. */
  void prefetch(List<Query> queries) throws IOException, SQLException {
    List<Query> unknown =
        queries.stream()
            .filter(each -> !Files.exists(file(batched(each))) && !Files.exists(file(each.sql())))
            .toList();
    int size = unknown.isEmpty() ? 1 : unknown.getFirst().family().batchSize;
    for (int from = 0; from < unknown.size(); from += size) {
      askTogether(unknown.subList(from, Math.min(from + size, unknown.size())));
    }
  }

  private void askTogether(List<Query> batch) throws IOException, SQLException {
    if (batch.size() == 1) {
      return;
    }
    Answer all =
        server.ask(batch.getFirst().family().sql(batch.stream().map(Query::tree).toList()));
    if (all.failed()) {
      askTogether(batch.subList(0, batch.size() / 2));
      askTogether(batch.subList(batch.size() / 2, batch.size()));
      return;
    }
    for (int i = 0; i < batch.size(); i++) {
      store(batched(batch.get(i)), all.column(i + 1));
    }
  }

  private static String batched(Query query) {
    return "In a batch: " + query.sql();
  }

  private Path file(String key) {
    return folder.resolve(UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString());
  }

  private void store(String key, Answer answer) throws IOException {
    Path draft = Files.createTempFile(folder, "draft", "");
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(draft))) {
      out.writeObject(answer);
    }
    Files.move(draft, file(key), StandardCopyOption.ATOMIC_MOVE);
  }

  private Answer load(String key) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file(key)))) {
      return (Answer) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
