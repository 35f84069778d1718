package dev.skep.registry.table;

import com.google.common.collect.Maps;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.GrantCatalog;
import dev.skep.registry.Json;
import dev.skep.registry.Securable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Applies changes to the catalog within one write transaction, and fails if they were made for a
 * table that has changed since. Files are already in place, named relative to the warehouse.
 */
public final class TableCommit {
  private static final String INSERT_DATABASE =
      "INSERT INTO databases (name, comment, owner, properties, placeholder) VALUES (?, '', '', '{}', ?) ON CONFLICT (name) DO ";

  private final Handle handle;
  private final Author author;
  private final long revision;
  private final PartitionRows partitions;
  private final Map<QualifiedName, StoredTable> resolved = new HashMap<>();

  /**
   * By the id of each table that this commit changes, the partitions that others changed while the
   * statement ran.
   */
  private final Map<String, Map<List<String>, Partition>> raced = new HashMap<>();

  public TableCommit(Handle handle, Author author) {
    this.handle = handle;
    this.author = author;
    this.revision = handle.select("SELECT revision FROM catalog_revision").mapTo(long.class).one();
    this.partitions = new PartitionRows(handle, revision, author.now());
  }

  public void apply(Change change) {
    switch (change) {
      case Change.CreateDatabase create -> createDatabase(create);
      case Change.AlterDatabase(Database database) -> alterDatabase(database);
      case Change.DropDatabase drop -> dropDatabase(drop);
      case Change.CreateTable create -> createTable(create);
      case Change.AlterTable alter -> alterTable(alter);
      case Change.SetOwner(var name, long seen, String owner) ->
          handle.execute(
              "UPDATE table_definitions SET owner = ? WHERE id = ?", owner, table(name, seen).id());
      case Change.DropTable(var name, long seen) -> drop(table(name, seen));
      case Change.WriteFiles write -> writeFiles(write);
      case Change.RemoveFiles(var name, long seen, var values, var files) -> {
        StoredTable stored = table(name, seen);
        if (partition(stored, values).isEmpty()
            || !partitions.removeFiles(stored.id(), values, files)) {
          throw conflict(name, "written");
        }
      }
      case Change.FillPartition fill -> fillPartition(fill);
      case Change.Reshape(var name, long seen, var values, Shape shape) -> {
        StoredTable stored = table(name, seen);
        requireSameFormat(
            stored, values, partition(stored, values).orElseThrow(() -> conflict(name, "altered")));
        partitions.reshape(stored.id(), values, shape);
      }
      case Change.MoveFiles move -> moveFiles(move);
      case Change.LeaveWarehouse leave -> leaveWarehouse(leave);
      case Change.AddPartition add -> addPartition(add);
      case Change.AlterPartition alter -> alterPartition(alter);
      case Change.DropPartition(var name, long seen, var values) ->
          partitions.drop(toEmpty(table(name, seen), values), values);
      case Change.Truncate(var name, long seen, var values) ->
          partitions.empty(toEmpty(table(name, seen), values), values);
      case Change.WriteIceberg _,
          Change.Snapshots _,
          Change.RemoveRows _,
          Change.WriteFolder _,
          Change.PublishFolder _,
          Change.RemoveSource _,
          Change.CreateMacro _ -> {
        // These leave the catalog as it is.
      }
    }
  }

  /** Fails unless the table still has the description that the statement saw. */
  public void requireUnaltered(StoredTable seen) {
    if (Tables.where(handle, "id = ? AND definition_revision = ?", seen.id(), seen.revision())
        .isEmpty()) {
      throw conflict(seen.table().name(), "altered or dropped");
    }
  }

  /** Drops the temporary tables of the author's session or, if it has none, of its whole server. */
  public void dropTemporaryTables() {
    Tables.where(
            handle, "server_id = ? AND ? IN ('', session_id)", author.server(), author.session())
        .forEach(this::drop);
  }

  private void createDatabase(Change.CreateDatabase create) {
    Database database = create.database();
    if (Databases.find(handle, database.name()).isEmpty()) {
      handle.execute(INSERT_DATABASE + "UPDATE SET placeholder = 0", database.name(), 0);
      alterDatabase(database);
    } else if (!create.ifNotExists()) {
      throw new SkepException(
          ErrorCode.DATABASE_EXISTS, "Database " + database.name() + " already exists");
    }
  }

  private void alterDatabase(Database database) {
    requireDatabase(database.name());
    handle
        .createUpdate(
            "UPDATE databases SET comment = ?, owner = ?, properties = ?, location = ? WHERE name = ?")
        .bind(0, database.comment())
        .bind(1, database.owner())
        .bind(2, Json.write(database.properties()))
        .bind(3, database.location())
        .bind(4, database.name())
        .execute();
  }

  private void dropDatabase(Change.DropDatabase drop) {
    String name = drop.name();
    if (name.equals(Database.DEFAULT)) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Can not drop default database");
    }
    List<StoredTable> tables = Tables.where(handle, "database_name = ?", name);
    boolean hasFunctions = FunctionCatalog.anyIn(handle, name);
    if (!drop.cascade() && (hasFunctions || !tables.isEmpty())) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Database %s is not empty. One or more %s exist. Drop them first, or add CASCADE."
              .formatted(name, tables.isEmpty() ? "functions" : "tables"));
    }
    if (hasFunctions && !author.mayDropFunctions()) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "database " + name + " holds permanent functions, which only an admin may drop");
    }
    tables.forEach(this::drop);
    handle.execute("DELETE FROM databases WHERE name = ?", name);
    GrantCatalog.forget(handle, Securable.database(Securable.OWN, name));
  }

  private void createTable(Change.CreateTable create) {
    Table table = create.table();
    Optional<StoredTable> existing = namesake(table);
    if (existing.isPresent()) {
      if (create.ifNotExists()) {
        return;
      }
      if (!create.replace() || !isView(table) || !isView(existing.get().table())) {
        throw alreadyExists(table);
      }
      if (!existing.get().table().partitionColumns().equals(table.partitionColumns())) {
        partitions.dropListed(existing.get().id());
        if (table.partitionColumns().isEmpty()) {
          partitions.add(existing.get().id(), List.of(), null);
        }
      }
      describe(existing.get(), table);
      return;
    }
    String id = UUID.randomUUID().toString();
    long now = author.now().toEpochMilli();
    handle.execute(
        "INSERT INTO table_definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        table.name().database(),
        table.name().name(),
        session(table),
        table.temporary() ? author.server() : "",
        Json.write(table),
        author.user(),
        now,
        now,
        revision,
        revision);
    if (table.partitionColumns().isEmpty()) {
      partitions.add(id, List.of(), table.location());
    }
    resolved.put(
        table.name(),
        new StoredTable(id, table, author.user(), author.now(), author.now(), 0, revision));
  }

  private void alterTable(Change.AlterTable alter) {
    StoredTable stored = table(alter.table(), alter.revision());
    Table old = stored.table();
    Table altered = alter.altered();
    if (old.temporary() != altered.temporary()
        || isView(old) != isView(altered)
        || old.partitionColumns().size() != altered.partitionColumns().size()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "ALTER cannot change what kind of table " + old.name() + " is");
    }
    boolean readAlike = old.edited(draft -> draft.name = altered.name()).equals(altered);
    if (!readAlike && changedSinceSeen(stored, stored.contentRevision())) {
      // The worker checked the new description against the files that it saw.
      throw conflict(old.name(), "written");
    }
    if (!old.name().equals(altered.name()) && namesake(altered).isPresent()) {
      throw alreadyExists(altered);
    }
    describe(stored, altered);
    if (!old.columns().equals(altered.columns())) {
      Set<String> kept =
          old.columns().stream()
              .map(TableColumn::name)
              .filter(alter::keeps)
              .collect(Collectors.toSet());
      partitions.renameColumns(
          stored.id(),
          name ->
              kept.contains(name)
                  ? alter.renamedColumns().getOrDefault(name, name)
                  : name.startsWith(TableColumn.DROPPED) ? name : TableColumn.DROPPED + name);
    }
    if (altered.partitionColumns().isEmpty()) {
      partitions.alter(stored.id(), List.of(), new Partition(List.of(), altered.location()));
    }
  }

  private void describe(StoredTable stored, Table table) {
    if (!table.temporary()) {
      GrantCatalog.rename(handle, securable(stored.table()), securable(table));
    }
    handle.execute(
        "UPDATE table_definitions SET database_name = ?, name = ?, definition = ?, altered_at = ?, definition_revision = ?, content_revision = ? WHERE id = ?",
        table.name().database(),
        table.name().name(),
        Json.write(table),
        author.now().toEpochMilli(),
        revision,
        revision,
        stored.id());
  }

  private static Securable securable(Table table) {
    return Securable.table(Securable.OWN, table.name());
  }

  private void drop(StoredTable stored) {
    if (!stored.table().temporary()) {
      GrantCatalog.forget(handle, securable(stored.table()));
    }
    partitions.emptyAll(stored.id());
    handle.execute("DELETE FROM table_definitions WHERE id = ?", stored.id());
  }

  private void writeFiles(Change.WriteFiles write) {
    StoredTable stored = table(write.table(), write.revision());
    Optional<PartitionRows.Row> row = partition(stored, write.partition());
    row.ifPresent(found -> requireSameFormat(stored, write.partition(), found));
    if (stored.table().location() != null || row.map(PartitionRows.Row::location).isPresent()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "The files of " + write.table() + " belong in its folder");
    }
    if (row.isEmpty()) {
      if (write.overwrite()) {
        requireNeverSeen(stored, write.partition());
      }
      partitions.add(stored.id(), write.partition(), null);
    } else if (write.overwrite()) {
      // The new rows may have been computed from the old ones, and would undo the other write.
      if (changedSinceSeen(stored, row.get().contentRevision())) {
        throw conflict(write.table(), "written");
      }
      partitions.empty(stored.id(), write.partition());
    }
    partitions.addFiles(stored.id(), write.partition(), write.files());
  }

  private void fillPartition(Change.FillPartition fill) {
    StoredTable stored = table(fill.table(), fill.revision());
    List<String> values = fill.partition().values();
    String folder = fill.partition().location();
    PartitionRows.Row row = partition(stored, values).orElse(null);
    if (row == null) {
      if (fill.replace() && fill.fromItself()) {
        requireNeverSeen(stored, values);
      }

      // A partition that was renamed has taken the folder along.
      if (raced(stored).values().stream()
          .anyMatch(other -> Objects.equals(other.location(), folder))) {
        throw conflict(fill.table(), "altered");
      }
      partitions.add(stored.id(), values, folder);
      return;
    }
    // Another write would lose its rows, or keep files that the listing missed.
    boolean overtaken =
        fill.fromItself()
            ? changedSinceSeen(stored, row.contentRevision())
            : row.contentRevision() != revision && row.contentRevision() > author.listedAt();
    if (!Objects.equals(row.location(), folder) || (fill.replace() && overtaken)) {
      throw conflict(fill.table(), "written");
    }
    requireSameFormat(stored, values, row);
    partitions.touch(stored.id(), values);
  }

  /** Files were written for the format that the partition had. */
  private void requireSameFormat(StoredTable stored, List<String> values, PartitionRows.Row row) {
    Snapshots.Snapshot seen = author.seen().get(stored.id());
    if (seen != null
        && changedSinceSeen(stored, row.contentRevision())
        && !Objects.equals(row.shape().storage(), seen.shape(values).storage())) {
      throw conflict(stored.table().name(), "altered");
    }
  }

  private void moveFiles(Change.MoveFiles move) {
    StoredTable source = table(move.table(), move.revision());
    StoredTable target = table(move.target(), move.targetRevision());
    PartitionRows.Row from = partition(source, move.partition()).orElse(null);
    if (from == null
        || changedSinceSeen(source, from.contentRevision())
        || partition(target, move.partition())
            .filter(to -> to.location() == null && to.contentRevision() == revision)
            .isEmpty()) {
      throw conflict(move.table(), "written");
    }
    partitions.moveFiles(source.id(), move.partition(), target.id());
    partitions.reshape(target.id(), move.partition(), from.shape());
  }

  private void leaveWarehouse(Change.LeaveWarehouse leave) {
    Table table = leave.table();
    StoredTable stored = table(table.name(), leave.revision());
    if (changedSinceSeen(stored, stored.contentRevision())) {
      throw conflict(table.name(), "written");
    }
    describe(stored, table);
    partitions.dropListed(stored.id());
    resolved.put(
        table.name(),
        new StoredTable(
            stored.id(), table, stored.owner(), stored.createdAt(), author.now(), 0, revision));
  }

  /** The table's id, unless emptying the partition could remove one part of another's write. */
  private String toEmpty(StoredTable stored, List<String> values) {
    if (raced(stored).size() > 1 && raced(stored).containsKey(values)) {
      throw conflict(stored.table().name(), "written");
    }
    return stored.id();
  }

  private Map<List<String>, Partition> raced(StoredTable stored) {
    return raced.getOrDefault(stored.id(), Map.of());
  }

  private void addPartition(Change.AddPartition add) {
    StoredTable stored = table(add.table());
    List<String> values = add.partition().values();
    if (partition(stored, values).isEmpty()) {
      partitions.add(stored.id(), values, add.partition().location());
    } else if (!add.ifNotExists()) {
      throw partitionExists(stored, values);
    }
  }

  private void alterPartition(Change.AlterPartition alter) {
    StoredTable stored = table(alter.table(), alter.revision());
    List<String> values = alter.altered().values();
    Optional<PartitionRows.Row> row = partition(stored, alter.partition());
    if (row.isEmpty() || changedSinceSeen(stored, row.get().contentRevision())) {
      throw conflict(alter.table(), "written");
    }
    if (!values.equals(alter.partition()) && partition(stored, values).isPresent()) {
      throw partitionExists(stored, values);
    }
    partitions.alter(stored.id(), alter.partition(), alter.altered());
  }

  private Optional<PartitionRows.Row> partition(StoredTable stored, List<String> values) {
    if ((isView(stored.table()) && values.isEmpty())
        || values.size() != stored.table().partitionColumns().size()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, stored.table().name() + " can have no partition " + values);
    }
    return partitions.find(stored.id(), values);
  }

  private StoredTable table(QualifiedName name, long expectedRevision) {
    StoredTable stored = table(name);
    if (stored.revision() != expectedRevision) {
      throw conflict(name, "altered or replaced");
    }
    return stored;
  }

  /** The table as it was before this commit, which is about to change it. */
  private StoredTable table(QualifiedName name) {
    StoredTable stored =
        resolved.computeIfAbsent(
            name,
            _ ->
                Tables.find(handle, name, author.session())
                    .orElseThrow(() -> conflict(name, "dropped or renamed")));
    if (!raced.containsKey(stored.id())) {
      raced.put(
          stored.id(),
          changedSinceSeen(stored, stored.contentRevision())
              ? Maps.uniqueIndex(
                  partitions.changedAfter(stored.id(), seenRevision(stored)), Partition::values)
              : Map.of());
      handle.execute(
          "UPDATE table_definitions SET content_revision = ? WHERE id = ?", revision, stored.id());
    }
    return stored;
  }

  private long seenRevision(StoredTable stored) {
    Snapshots.Snapshot seen = author.seen().get(stored.id());
    return seen == null ? revision : seen.stored().contentRevision();
  }

  /** For a partition that is missing. Rows computed from its old ones would undo the drop. */
  private void requireNeverSeen(StoredTable stored, List<String> values) {
    Snapshots.Snapshot seen = author.seen().get(stored.id());
    if (seen != null
        && changedSinceSeen(stored, stored.contentRevision())
        && seen.partitions().find(values).isPresent()) {
      throw conflict(stored.table().name(), "altered");
    }
  }

  private boolean changedSinceSeen(StoredTable stored, long changedAt) {
    return changedAt != revision && changedAt > seenRevision(stored);
  }

  /** What already has the table's name; a temporary table may share that of a permanent one. */
  private Optional<StoredTable> namesake(Table table) {
    if (table.temporary()) {
      // Its database may be an attached catalog's.
      handle.execute(INSERT_DATABASE + "NOTHING", table.name().database(), 1);
    } else {
      requireDatabase(table.name().database());
    }
    return Tables.find(handle, table.name(), session(table))
        .filter(found -> found.table().temporary() == table.temporary());
  }

  private String session(Table table) {
    return table.temporary() ? author.session() : Tables.NO_SESSION;
  }

  private void requireDatabase(String name) {
    if (Databases.find(handle, name).isEmpty()) {
      throw Databases.notFound(name);
    }
  }

  private static boolean isView(Table table) {
    return table.kind() == Table.Kind.VIRTUAL_VIEW;
  }

  private static SkepException alreadyExists(Table table) {
    return new SkepException(ErrorCode.ALREADY_EXISTS, "Table " + table.name() + " already exists");
  }

  private static SkepException partitionExists(StoredTable stored, List<String> values) {
    return new SkepException(
        ErrorCode.ALREADY_EXISTS,
        "Partition already exists: %s of %s"
            .formatted(
                PartitionNames.name(stored.table().partitionColumns(), values),
                stored.table().name()));
  }

  public static SkepException conflict(QualifiedName table, String what) {
    return new SkepException(
        ErrorCode.CONFLICT,
        "Table %s was %s by another statement while this one ran. Nothing was changed; run it again."
            .formatted(table, what));
  }
}
