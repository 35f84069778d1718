package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.table.Listings;
import dev.skep.server.table.TableEntry;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.FunctionType;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.PrincipalType;
import io.trino.hive.thrift.metastore.ResourceType;
import io.trino.hive.thrift.metastore.ResourceUri;
import io.trino.hive.thrift.metastore.TableMeta;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** A Hive metastore, of version 2.3 or later. Nothing of it is cached between statements. */
public final class Metastore implements AttachedCatalog {
  private static final int TABLES_PER_CALL = 100;
  private static final int MANY_TABLES = 1000;

  private final MetastoreSettings settings;
  private final MetastoreClient client;
  private final InstantSource clock;

  /** Hive 3 hides insert-only tables from a client that does not say that it can read them. */
  private final ClientCapabilities capabilities =
      new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));

  private Metastore(MetastoreSettings settings, InstantSource clock) {
    this.settings = settings;
    this.client = new MetastoreClient(settings, clock);
    this.clock = clock;
  }

  /** The one that the settings name, if any. It is not called before a statement needs it. */
  public static Optional<AttachedCatalog> of(
      Settings settings, Map<String, String> environment, InstantSource clock) {
    return MetastoreSettings.of(settings, environment).map(found -> new Metastore(found, clock));
  }

  @Override
  public String title() {
    return "the metastore";
  }

  @Override
  public List<String> databases() {
    return client.read(thrift -> thrift.getAllDatabases());
  }

  @Override
  public Optional<Database> database(String name) {
    // Other names would be taken apart, as naming a catalog too.
    return !name.matches("[\\w-]+")
        ? Optional.empty()
        : client
            .find(thrift -> thrift.getDatabase(name))
            .map(
                found ->
                    new Database(
                        name,
                        ThriftTables.text(found.getDescription()),
                        ThriftTables.text(found.getOwnerName()),
                        ThriftTables.map(found.getParameters()),
                        ThriftTables.text(ThriftTables.location(found.getLocationUri())),
                        true));
  }

  @Override
  public boolean wouldHold(String database) {
    return settings.writable().contains(database);
  }

  @Override
  public List<TableEntry> tables(String database) {
    // The name is taken as a pattern, in which an underscore stands for any character.
    return client.read(thrift -> thrift.getTableMeta(database, "*", List.of())).stream()
        .filter(meta -> requireNonNull(meta.getDbName()).equals(database))
        .map(
            meta ->
                new TableEntry(
                    new QualifiedName(database, requireNonNull(meta.getTableName())),
                    ThriftTables.text(meta.getTableType()),
                    meta.getComments()))
        .sorted(Comparator.comparing(entry -> entry.name().name()))
        .toList();
  }

  @Override
  public List<StoredTable> describe(String database, List<String> tables) {
    return Lists.partition(tables, TABLES_PER_CALL).stream()
        .flatMap(
            page -> {
              var request = new GetTablesRequest(database);
              request.setTblNames(page);
              request.setCapabilities(capabilities);
              return client
                  .read(
                      thrift ->
                          requireNonNull(thrift.getTableObjectsByNameReq(request).getTables()))
                  .stream();
            })
        .map(found -> HiveTable.of(found).stored())
        .toList();
  }

  @Override
  public List<StoredTable> describeMany(Collection<String> atLeast) {
    List<TableMeta> all = client.read(thrift -> thrift.getTableMeta("*", "*", List.of()));
    return all.stream()
        .filter(meta -> all.size() <= MANY_TABLES || atLeast.contains(meta.getDbName()))
        .collect(
            Collectors.groupingBy(
                TableMeta::getDbName,
                Collectors.mapping(TableMeta::getTableName, Collectors.toList())))
        .entrySet()
        .stream()
        .flatMap(database -> describe(database.getKey(), database.getValue()).stream())
        .toList();
  }

  @Override
  public Visit visit(Invocation invocation, Listings listings) {
    return new MetastoreVisit(this, invocation, listings);
  }

  @Override
  public Optional<Function> function(QualifiedName name) {
    return client
        .<Optional<Function>>find(
            thrift -> {
              try {
                return Optional.of(function(thrift.getFunction(name.database(), name.name())));
              } catch (MetaException e) {
                // Hive 2 and 3 wrap the exception that says so.
                if (ThriftTables.text(e.getMessage()).contains("NoSuchObjectException")) {
                  return Optional.empty();
                }
                throw e;
              }
            })
        .flatMap(found -> found);
  }

  @Override
  public List<Function> functions() {
    var answer = client.read(thrift -> thrift.getAllFunctions());
    return answer.getFunctionsSize() == 0
        ? List.of()
        : Lists.transform(requireNonNull(answer.getFunctions()), Metastore::function);
  }

  @Override
  public void put(Function function, String owner) {
    QualifiedName name = function.name();
    requireWritable(name.database());
    var stored =
        new io.trino.hive.thrift.metastore.Function(
            name.name(),
            name.database(),
            function.className(),
            owner,
            PrincipalType.USER,
            now(),
            FunctionType.JAVA,
            Lists.transform(
                function.files(),
                file -> new ResourceUri(ResourceType.valueOf(file.kind().name()), file.uri())));
    boolean exists = function(name).isPresent();
    client.run(
        thrift -> {
          if (exists) {
            thrift.alterFunction(name.database(), name.name(), stored);
          } else {
            thrift.createFunction(stored);
          }
        });
  }

  @Override
  public void drop(Function function) {
    requireWritable(function.name().database());
    client.run(thrift -> thrift.dropFunction(function.name().database(), function.name().name()));
  }

  @Override
  public void close() {
    client.close();
  }

  Optional<HiveTable> table(QualifiedName name) {
    var request = new GetTableRequest(name.database(), name.name());
    request.setCapabilities(capabilities);
    return client
        .find(thrift -> requireNonNull(thrift.getTableReq(request).getTable()))
        .map(HiveTable::of);
  }

  MetastoreClient client() {
    return client;
  }

  MetastoreSettings settings() {
    return settings;
  }

  /** As the metastore counts time. */
  int now() {
    return (int) clock.instant().getEpochSecond();
  }

  Optional<String> whyReadOnly(String database) {
    return settings.isWritable(database)
        ? Optional.empty()
        : Optional.of(
            "the metastore's database %s is read-only, since the setting %s does not list it"
                .formatted(database, MetastoreSettings.WRITABLE.name()));
  }

  void requireWritable(String database) {
    whyReadOnly(database)
        .ifPresent(
            reason -> {
              throw new SkepException(ErrorCode.NOT_ALLOWED, reason);
            });
  }

  private static Function function(io.trino.hive.thrift.metastore.Function stored) {
    List<ResourceUri> files = Objects.requireNonNullElse(stored.getResourceUris(), List.of());
    return new Function(
        new QualifiedName(
            requireNonNull(stored.getDbName()), requireNonNull(stored.getFunctionName())),
        requireNonNull(stored.getClassName()),
        files.stream()
            .map(
                file ->
                    new File(
                        Resource.Kind.valueOf(requireNonNull(file.getResourceType()).name()),
                        requireNonNull(file.getUri())))
            .toList());
  }
}
