package dev.skep.server.iceberg;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Listings;
import dev.skep.server.table.TableEntry;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** An Iceberg REST catalog, whose top-level namespaces appear as databases. */
final class RestCatalog implements AttachedCatalog {
  private final Map<String, String> properties;
  private final List<String> writable;
  private final IcebergTables tables;
  private final Stores stores;
  private final SessionContext session = SessionContext.createEmpty();
  private @Nullable RESTSessionCatalog client;

  RestCatalog(
      Map<String, String> properties, List<String> writable, IcebergTables tables, Stores stores) {
    this.properties = properties;
    this.writable = writable;
    this.tables = tables;
    this.stores = stores;
  }

  static TableIdentifier identifier(QualifiedName name) {
    return TableIdentifier.of(name.database(), name.name());
  }

  @Override
  public String title() {
    return "the REST catalog";
  }

  @Override
  public List<String> databases() {
    return Failures.named(
        title(),
        () ->
            client().listNamespaces(session, Namespace.empty()).stream()
                .map(Namespace::toString)
                .toList());
  }

  /** Its location is left empty, since the catalog places new tables. */
  @Override
  public Optional<Database> database(String name) {
    return Failures.named(
        title(),
        () -> {
          try {
            Map<String, String> found = client().loadNamespaceMetadata(session, Namespace.of(name));
            return Optional.of(
                new Database(
                    name,
                    found.getOrDefault(Table.COMMENT, ""),
                    found.getOrDefault("owner", ""),
                    found,
                    "",
                    true));
          } catch (NoSuchNamespaceException _) {
            return Optional.empty();
          }
        });
  }

  @Override
  public boolean wouldHold(String database) {
    return writable.contains(database);
  }

  @Override
  public List<TableEntry> tables(String database) {
    return Failures.named(
        title(),
        () ->
            catalog().listTables(Namespace.of(database)).stream()
                .map(TableIdentifier::name)
                .sorted()
                .map(
                    name ->
                        new TableEntry(
                            new QualifiedName(database, name),
                            Table.Kind.EXTERNAL_TABLE.name(),
                            null))
                .toList());
  }

  @Override
  public List<StoredTable> describe(String database, List<String> names) {
    return names.stream()
        .map(name -> new QualifiedName(database, name))
        .flatMap(name -> load(name).map(table -> RestKeeper.entry(name, table)).stream())
        .toList();
  }

  /** Each table costs a call. */
  @Override
  public List<StoredTable> describeMany(Collection<String> atLeast) {
    return databases().stream()
        .filter(atLeast::contains)
        .flatMap(
            database ->
                describe(database, Lists.transform(tables(database), entry -> entry.name().name()))
                    .stream())
        .toList();
  }

  @Override
  public Visit visit(Invocation invocation, Listings listings) {
    return new Visit() {
      // The catalog may place a table elsewhere each time that it is asked.
      private final Map<QualifiedName, Connector> created = new HashMap<>();

      @Override
      public Optional<Connector> open(QualifiedName name) {
        return load(name)
            .map(
                table ->
                    tables.connect(
                        new RestKeeper(RestCatalog.this, RestKeeper.entry(name, table), table),
                        null,
                        listings));
      }

      @Override
      public Connector creating(Table table) {
        requireWritable(table.name().database());
        if (!table.isIceberg()) {
          throw Failures.unsupported("a view, or a table without STORED BY ICEBERG, in " + title());
        }
        return created.computeIfAbsent(
            table.name(),
            _ ->
                tables.connect(
                    new RestKeeper(RestCatalog.this, RestKeeper.entry(table), null),
                    table,
                    listings));
      }

      @Override
      public List<Change> prepare(Change change, Commit commit) {
        return List.of(change);
      }

      @Override
      public void record(List<Change> changes, Commit commit) {
        changes.forEach(change -> Failures.named(title(), () -> apply(change)));
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public synchronized void close() {
    try {
      if (client != null) {
        client.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Catalog catalog() {
    return client().asCatalog(session);
  }

  Optional<String> whyReadOnly(String database) {
    return writable.contains(database) || writable.contains("*")
        ? Optional.empty()
        : Optional.of(
            "the REST catalog's database %s is read-only, since the setting iceberg.rest.writable does not list it"
                .formatted(database));
  }

  void requireWritable(String database) {
    whyReadOnly(database)
        .ifPresent(
            reason -> {
              throw new SkepException(ErrorCode.NOT_ALLOWED, reason);
            });
  }

  private boolean apply(Change change) {
    return switch (change) {
      case Change.CreateDatabase(Database database, boolean ifNotExists) -> {
        if (database(database.name()).isPresent()) {
          if (ifNotExists) {
            yield false;
          }
          throw new SkepException(
              ErrorCode.DATABASE_EXISTS,
              "Database " + database.name() + " already exists in " + title());
        }
        requireWritable(database.name());
        Map<String, String> all = new HashMap<>(database.properties());
        all.compute(Table.COMMENT, (_, _) -> Strings.emptyToNull(database.comment()));
        all.putIfAbsent("owner", database.owner());
        all.compute("location", (_, _) -> database.location());
        client().createNamespace(session, Namespace.of(database.name()), all);
        yield true;
      }
      case Change.DropDatabase drop -> {
        requireWritable(drop.name());
        if (!tables(drop.name()).isEmpty()) {
          throw Failures.unsupported(
              "dropping a database of the REST catalog that holds tables. Drop those first");
        }
        yield client().dropNamespace(session, Namespace.of(drop.name()));
      }
      default -> throw Failures.unsupported("ALTER DATABASE in " + title());
    };
  }

  private Optional<org.apache.iceberg.Table> load(QualifiedName name) {
    return Failures.named(
        name,
        () -> {
          try {
            return Optional.of(catalog().loadTable(identifier(name)));
          } catch (NoSuchTableException _) {
            return Optional.empty();
          }
        });
  }

  private synchronized RESTSessionCatalog client() {
    if (client == null) {
      var fresh =
          new RESTSessionCatalog(
              config ->
                  HTTPClient.builder(config)
                      .uri(config.get("uri"))
                      .withHeaders(RESTUtil.configHeaders(config))
                      .build(),
              (_, _) -> new StoreIo(stores));
      fresh.initialize("rest", properties);
      client = fresh;
    }
    return client;
  }
}
