package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.TableCommit;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.PrincipalType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records one statement's changes in the metastore. It has no transaction over several calls, so if
 * one fails, what the earlier ones created is dropped again. It never deletes files itself.
 */
final class MetastoreCommit {
  private static final Logger LOG = LoggerFactory.getLogger(MetastoreCommit.class);

  /** The metastore would count the files while the old ones still lie beside the new. */
  private static final Map<String, String> NO_STATISTICS = Map.of("DO_NOT_UPDATE_STATS", "true");

  private final MetastoreVisit visit;
  private final Metastore metastore;
  private final String user;
  private final Map<QualifiedName, HiveTable> current = new LinkedHashMap<>();
  private final Map<QualifiedName, PartitionChanges> partitions = new LinkedHashMap<>();
  private final Deque<MetastoreClient.Action> undo = new ArrayDeque<>();

  MetastoreCommit(MetastoreVisit visit, String user) {
    this.visit = visit;
    this.metastore = visit.metastore();
    this.user = user;
  }

  /** Refuses what the metastore would not keep, or Hive would take for something else. */
  static void requireStorable(Table table) {
    String refused =
        Boolean.parseBoolean(table.properties().get("transactional"))
            ? "a transactional table"
            : !table.constraints().isEmpty()
                ? "constraints"
                : table.properties().containsKey(Table.NAMES_COLUMNS)
                    ? "a view with a list of columns, in place of aliases in its query,"
                    : null;
    if (refused != null) {
      throw new SkepException(ErrorCode.UNSUPPORTED, refused + " in the metastore");
    }
  }

  static EnvironmentContext withoutStatistics() {
    var context = new EnvironmentContext();
    context.setProperties(new HashMap<>(NO_STATISTICS));
    return context;
  }

  void record(List<Change> changes) {
    try {
      changes.forEach(this::apply);
      partitions.values().forEach(PartitionChanges::send);
    } catch (RuntimeException failure) {
      for (MetastoreClient.Action step : undo) {
        try {
          metastore.client().run(step);
        } catch (SkepException e) {
          LOG.warn("Could not undo a change to the metastore: {}", e.detail());
        }
      }
      throw failure;
    }
  }

  /** Makes a call. If its answer is lost, {@code took} looks up whether it was carried out. */
  void call(MetastoreClient.Action action, BooleanSupplier took) {
    try {
      metastore.client().run(action);
    } catch (SkepException e) {
      if (!(e.getCause() instanceof MetastoreClient.NoAnswer) || !took.getAsBoolean()) {
        throw e;
      }
    }
  }

  void onFailure(MetastoreClient.Action step) {
    undo.push(step);
  }

  private void apply(Change change) {
    switch (change) {
      case Change.CreateDatabase create -> createDatabase(create);
      case Change.AlterDatabase(Database database) -> {
        metastore.requireWritable(database.name());
        metastore.client().run(thrift -> thrift.alterDatabase(database.name(), record(database)));
      }
      case Change.DropDatabase(String name, boolean cascade) -> {
        metastore.requireWritable(name);
        if (cascade && !metastore.tables(name).isEmpty()) {
          throw new SkepException(
              ErrorCode.UNSUPPORTED,
              "CASCADE for a database of the metastore. Drop its tables first");
        }
        call(
            thrift -> thrift.dropDatabase(name, false, false),
            () -> metastore.database(name).isEmpty());
      }
      case Change.CreateTable create -> create(create);
      case Change.AlterTable alter -> alter(alter);
      case Change.SetOwner(var name, long revision, String owner) ->
          alter(table(name, revision), record -> record.setOwner(owner));
      case Change.DropTable(var name, long revision) -> {
        table(name, revision);
        call(
            thrift -> thrift.dropTable(name.database(), name.name(), false),
            () -> metastore.table(name).isEmpty());
      }
      case Change.FillPartition fill -> {
        HiveTable table = table(fill.table(), fill.revision());
        if (!fill.partition().values().isEmpty()) {
          partitions(table).fill(fill.partition(), fill.replace());
        } else if (fill.revision() != 0) {
          alter(
              table,
              record ->
                  requireNonNull(record.getParameters())
                      .keySet()
                      .removeIf(HiveTable.STATISTIC.asMatchPredicate()));
        }
      }
      case Change.AddPartition add ->
          partitions(table(add.table())).add(add.partition(), add.ifNotExists());
      case Change.DropPartition drop ->
          partitions(table(drop.table(), drop.revision())).drop(drop.partition());
      case Change.AlterPartition alter ->
          partitions(table(alter.table(), alter.revision()))
              .alter(alter.partition(), alter.altered());
      case Change.Reshape reshape ->
          partitions(table(reshape.table(), reshape.revision()))
              .reshape(reshape.partition(), reshape.shape());
      case Change.Truncate _ -> {}
      default ->
          throw new SkepException(
              ErrorCode.UNSUPPORTED, change.getClass().getSimpleName() + " in the metastore");
    }
  }

  private void createDatabase(Change.CreateDatabase create) {
    String name = create.database().name();
    if (metastore.database(name).isEmpty()) {
      metastore.requireWritable(name);
      call(
          thrift -> thrift.createDatabase(record(create.database())),
          () -> metastore.database(name).isPresent());
    } else if (!create.ifNotExists()) {
      throw new SkepException(
          ErrorCode.DATABASE_EXISTS, "Database " + name + " already exists in the metastore");
    }
  }

  private void create(Change.CreateTable create) {
    Table table = create.table();
    QualifiedName name = table.name();
    if (metastore.table(name).orElse(null) instanceof HiveTable old) {
      if (create.replace() && table.viewText() != null && old.table().viewText() != null) {
        alter(old, record -> ThriftTables.describe(table, record));
      } else if (!create.ifNotExists()) {
        throw new SkepException(ErrorCode.ALREADY_EXISTS, "Table " + name + " already exists");
      }
      return;
    }
    var record = new io.trino.hive.thrift.metastore.Table();
    ThriftTables.describe(table, record);
    record.setOwner(user);
    record.setCreateTime(metastore.now());
    if (table.viewText() == null) {
      requireNonNull(record.getParameters()).putAll(NO_STATISTICS);
    }
    call(
        thrift -> thrift.createTableWithEnvironmentContext(record, withoutStatistics()),
        () -> metastore.table(name).isPresent());
    onFailure(thrift -> thrift.dropTable(name.database(), name.name(), false));

    current.put(name, HiveTable.of(record));
  }

  private void alter(Change.AlterTable alter) {
    Table altered = alter.altered();
    requireStorable(altered);
    metastore.requireWritable(altered.name().database());
    alter(
        table(alter.table(), alter.revision()),
        alter.cascade(),
        record -> {
          ThriftTables.describe(altered, record);
          requireNonNull(record.getParameters())
              .keySet()
              .removeIf(HiveTable.STATISTIC.asMatchPredicate());
        });
  }

  private void alter(HiveTable table, Consumer<io.trino.hive.thrift.metastore.Table> edit) {
    alter(table, false, edit);
  }

  private void alter(
      HiveTable table, boolean cascade, Consumer<io.trino.hive.thrift.metastore.Table> edit) {
    EnvironmentContext context = withoutStatistics();
    context.putToProperties("CASCADE", String.valueOf(cascade));
    var record = table.record().deepCopy();
    edit.accept(record);
    QualifiedName old = table.table().name();
    call(
        thrift ->
            thrift.alterTableWithEnvironmentContext(old.database(), old.name(), record, context),
        () ->
            metastore
                .table(
                    new QualifiedName(
                        requireNonNull(record.getDbName()), requireNonNull(record.getTableName())))
                .filter(now -> now.stored().revision() == HiveTable.of(record).stored().revision())
                .isPresent());
  }

  /** The table as it is now, which must be as the statement saw it, unless this commit made it. */
  private HiveTable table(QualifiedName name, long revision) {
    HiveTable table = table(name);
    if (revision != 0 && table.stored().revision() != revision) {
      throw TableCommit.conflict(name, "altered or replaced");
    }
    return table;
  }

  private HiveTable table(QualifiedName name) {
    return current.computeIfAbsent(
        name,
        _ ->
            metastore
                .table(name)
                .orElseThrow(() -> TableCommit.conflict(name, "dropped or renamed")));
  }

  private PartitionChanges partitions(HiveTable table) {
    return partitions.computeIfAbsent(
        table.table().name(), _ -> new PartitionChanges(this, visit, table));
  }

  private static io.trino.hive.thrift.metastore.Database record(Database database) {
    var record = new io.trino.hive.thrift.metastore.Database();
    record.setName(database.name());
    record.setDescription(database.comment());
    record.setLocationUri(database.location());
    record.setParameters(database.properties());
    record.setOwnerName(database.owner());
    record.setOwnerType(PrincipalType.USER);
    return record;
  }
}
