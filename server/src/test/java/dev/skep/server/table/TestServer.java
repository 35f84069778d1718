package dev.skep.server.table;

import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.Catalog;
import dev.skep.registry.GrantCatalog;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Access;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The daemon's side of tables, with the test in the place of a worker. */
final class TestServer {
  static final QualifiedName T = new QualifiedName("default", "t");

  final Home home;
  final TableService service;
  final List<String> warnings = new ArrayList<>();
  private final Path warehouse;
  private final TableStorage storage;
  private final Sessions sessions;

  TestServer(Path root, Path warehouse, Catalog catalog, FolderStore store, InstantSource clock)
      throws IOException {
    this.home = new Home(Files.createDirectories(root).toRealPath());
    this.warehouse = warehouse;
    this.storage =
        TableService.open(
            home,
            warehouse,
            null,
            catalog,
            new Catalogs(catalog, List.of()),
            new FileAccess(
                new PathPolicy(
                    Map.of(
                        home.root(),
                        Access.NONE,
                        warehouse,
                        Access.READ_UNLISTED,
                        home.external(),
                        Access.WRITE),
                    home.external(),
                    null),
                new Stores(store, Map.of()),
                Map.of()),
            clock);
    this.service = new TableService(storage, (_, _) -> false);
    this.sessions = new Sessions(new Settings(Map.of()), null, _ -> true, _ -> {}, _ -> {}, clock);
  }

  /** A table of one column, whose files are listed if there is no folder. */
  static Table table(Table.Kind kind, Path folder) {
    return new Table(
        T,
        kind,
        false,
        List.of(new TableColumn("a", "int", "")),
        List.of(),
        new Storage("s", "i", "o", Map.of()),
        Map.of(),
        folder == null ? null : "file:" + folder,
        null);
  }

  /** From now on grants count, and an absent user is a developer. */
  void enforce(boolean trustsCode) {
    storage
        .catalogs()
        .enforce(
            new AccessRules(
                new GrantCatalog(storage.catalog()),
                (name, _) -> new User(name, Role.DEVELOPER),
                trustsCode));
  }

  Session session(Role role) {
    return session(new User("ann", role));
  }

  Session session(User user) {
    return sessions.open(user, "", Map.of(), Map.of());
  }

  Statement statement() throws IOException {
    return statement(session(Role.DEVELOPER));
  }

  Statement statement(Session session) throws IOException {
    return new Statement(session);
  }

  void commit(Change... changes) throws Exception {
    try (Statement statement = statement()) {
      statement.commit(changes);
    }
  }

  /** Writes one file to the listed table. */
  void insert(String content, boolean overwrite) throws Exception {
    try (Statement statement = statement()) {
      statement.commit(statement.write(content, overwrite));
    }
  }

  List<String> listedContents() throws Exception {
    try (Statement statement = statement()) {
      return statement.contents(statement.table());
    }
  }

  List<String> warehouseContents() throws IOException {
    return contentsUnder(warehouse);
  }

  /** Of all files, hidden ones too. */
  static List<String> contentsUnder(Path folder) throws IOException {
    List<String> contents = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        contents.add(Files.readString(path));
      }
    }
    return contents;
  }

  final class Statement implements Invocation, AutoCloseable {
    final TableRequests requests;
    private final Session session;

    Statement(Session session) throws IOException {
      this.session = session;
      this.requests =
          new TableRequests(
              storage, this, Files.createDirectories(home.workers()), (_, _) -> false);
    }

    TableSnapshot table() {
      return requests.table(new Request.GetTable(T, true));
    }

    List<String> contents(TableSnapshot snapshot) throws IOException {
      List<String> contents = new ArrayList<>();
      for (Split split :
          requests
              .splits(new Request.GetSplits(snapshot.id(), List.of(List.of()), Domain.ALL, 0))
              .splits()) {
        contents.add(Files.readString(Path.of(split.location())));
      }
      return contents;
    }

    /** The sorted contents of the files in the partitions that a domain allows. */
    List<String> rows(Domain domain) throws IOException {
      String id = table().id();
      var partitions =
          Stream.of(requests.partitions(new Request.GetPartitions(id, domain, 0)))
              .map(Partition::values)
              .toList();
      List<String> rows = new ArrayList<>();
      for (Split split :
          requests.splits(new Request.GetSplits(id, partitions, Domain.ALL, 0)).splits()) {
        rows.add(Files.readString(Path.of(split.location())));
      }
      return rows.stream().sorted().toList();
    }

    Change insert(String partition, String row, boolean overwrite) throws IOException {
      return insert(table(), partition, row, overwrite);
    }

    /** Stages a file wherever the table's connector wants it. */
    Change insert(TableSnapshot table, String partition, String row, boolean overwrite)
        throws IOException {
      List<String> values = List.of(partition);
      WriteTarget.Place place = requests.beginWrite(new Request.BeginWrite(table, values)).usual();
      String stage = requests.stage(place.root(), false);
      Path file = Files.writeString(LocalStore.path(stage).resolve(row), row);
      return switch (place.format()) {
        case ICEBERG -> throw new IllegalArgumentException("only a worker writes such files");
        case DECLARED -> new Change.WriteFolder(T, table.revision(), values, stage, overwrite);
        case WAREHOUSE ->
            new Change.WriteFiles(
                T,
                table.revision(),
                values,
                List.of(new DataFile(file.toString(), 0, List.of())),
                overwrite);
      };
    }

    Change rename(String from, String to) {
      TableSnapshot table = table();
      Partition old =
          requests
              .partitions(
                  new Request.GetPartitions(
                      table.id(), Domain.leading(table.table(), List.of(from)), 0))[0];
      return new Change.AlterPartition(
          T, table.revision(), old.values(), new Partition(List.of(to), old.location()));
    }

    Path stage() {
      return Path.of(requests.stage(WriteTarget.Place.WAREHOUSE.root(), false));
    }

    Change write(String content, boolean overwrite) throws IOException {
      return write(Files.writeString(stage().resolve("part"), content), overwrite);
    }

    Change write(Path file, boolean overwrite) {
      return new Change.WriteFiles(
          T,
          table().revision(),
          List.of(),
          List.of(new DataFile(file.toString(), 0, List.of())),
          overwrite);
    }

    /** Stages a file for each content, named after it. */
    Change publish(Path folder, boolean overwrite, String... contents) throws IOException {
      String stage = requests.stage("file:" + folder, false);
      for (String content : contents) {
        Files.writeString(LocalStore.path(stage).resolve(content), content);
      }
      return new Change.PublishFolder(stage, "file:" + folder, overwrite);
    }

    void commit(Change... changes) {
      requests.commit(new Request.Commit(List.of(changes)));
    }

    @Override
    public String id() {
      return "statement";
    }

    @Override
    public Session session() {
      return session;
    }

    @Override
    public void warn(String message) {
      warnings.add(message);
    }

    @Override
    public void log(String text) {}

    @Override
    public void checkCancelled() {}

    @Override
    public void onCancel(Runnable action) {}

    @Override
    public void close() throws Exception {
      requests.close();
    }
  }
}
