package dev.skep.server.table;

import com.google.common.collect.Maps;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.Invocation;
import dev.skep.storage.PathPolicy.Use;
import dev.skep.storage.Uris;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says which {@link Rights} each of one statement's requests and changes takes, and requires them.
 */
final class TableRights {
  /** These read only the files that they are given. Another could follow names in them. */
  private static final Pattern PLAIN_FORMAT =
      Pattern.compile(
          ".*\\.(Text|SequenceFile|RCFile|Orc|MapredParquet|AvroContainer|HiveIceberg)InputFormat");

  /** Properties that lead Iceberg to metadata, or to folders, of their author's choice. */
  private static final Pattern POINTER =
      Pattern.compile("metadata_location|iceberg\\.catalog|write\\..*path");

  private final TableStorage storage;
  private final Invocation invocation;
  private final Connectors connectors;
  private final Rights rights;
  private final Clearance paths;

  /** By id, the tables and views that the statement may read, if only through a view. */
  private final Map<String, StoredTable> readable = new HashMap<>();

  /**
   * The ids of the tables whose files it may replace, since it has the right to change their rows.
   */
  private final Set<String> rewritten = new HashSet<>();

  TableRights(TableStorage storage, Invocation invocation, Connectors connectors) {
    this.storage = storage;
    this.invocation = invocation;
    this.connectors = connectors;
    this.rights = storage.catalogs().rights(invocation.session().user());
    this.paths = FolderRights.of(storage, invocation.session().user());
  }

  Rights rights() {
    return rights;
  }

  /** Opens a table on which the user has any right. */
  Optional<Connector> open(Request.GetTable request) {
    Optional<Connector> found = find(request);
    if (found.filter(table -> rights.sees(table.stored())).isEmpty()) {
      rights.requireSees(request.name().database());
      if (found.isPresent()) {
        throw rights.lacks("any right on table " + request.name());
      }
    }
    return found;
  }

  /**
   * Opens a table for a query, with the user's rights or those of the owner of the view that names
   * it.
   */
  Optional<Connector> read(Request.ReadTable request) {
    StoredTable view = request.view() == null ? null : readable.get(request.view());
    Optional<Connector> found = view == null ? open(request.table()) : find(request.table());
    found
        .map(Connector::stored)
        .ifPresent(
            table -> {
              if (view == null || view.table().viewText() == null) {
                rights.require(Privilege.SELECT, table);
              } else if (!rights.has(Privilege.SELECT, table)) {
                storage.catalogs().rightsOf(view.owner()).require(Privilege.SELECT, table);
              }
              readable.put(table.id(), table);
            });
    return found;
  }

  private Optional<Connector> find(Request.GetTable request) {
    Optional<Connector> found = connectors.open(request);
    found.ifPresent(_ -> invocation.noteTable(request.name()));
    return found;
  }

  void requireRows(Connector table) {
    if (!readable.containsKey(table.stored().id())) {
      rights.require(Privilege.SELECT, table.stored());
    }
  }

  /** For another state or side of a table whose rows the statement may read. */
  void allowFacet(Connector facet) {
    readable.put(facet.stored().id(), facet.stored());
  }

  /** Whether the statement may merge a table's files, which leaves its rows as they are. */
  boolean mayMerge(Connector table) {
    return rights.has(Privilege.SELECT, table.stored())
        && rights.has(Privilege.INSERT, table.stored());
  }

  /** From now on the statement may put new files in the place of the table's. */
  void beginRewrite(Connector table, List<Privilege> needed) {
    rights.require(Privilege.SELECT, table.stored());
    needed.forEach(privilege -> rights.require(privilege, table.stored()));
    rewritten.add(table.stored().id());
  }

  void requireWrite(Connector table) {
    if (!rewritten.contains(table.stored().id())) {
      require(table, Privilege.INSERT);
    }
  }

  void requireCreate(Table table) {
    invocation.noteTable(table.name());
    if (!table.temporary()) {
      rights.require(Privilege.CREATE, table.name().database());
    }
  }

  /** For a path that the statement names. A pattern may match anything below its fixed part. */
  void requireNamed(String uri, boolean overwrite) {
    requirePath(
        overwrite ? uri : uri.replaceFirst("(?s)(?<=/)[^/]*[*?\\[{].*", ""),
        overwrite ? Use.OVERWRITE : Use.READ_ALL);
  }

  /** What a change takes besides the right to the {@link Connector.Action} on its table. */
  void require(Change change) {
    if (rights.isUnlimited()) {
      return;
    }
    switch (change) {
      case Change.CreateDatabase create -> requireLocation(create.database().location(), null);
      case Change.AlterDatabase(Database altered) -> alterDatabase(altered);
      case Change.DropDatabase drop -> rights.require(Privilege.DROP, drop.name());
      case Change.CreateTable create -> createTable(create);
      case Change.AlterTable alter -> alterTable(connectors.named(alter.table()), alter.altered());
      case Change.LeaveWarehouse leave -> {
        Connector old = connectors.existing(leave.table().name());
        require(old, Privilege.ALTER);
        alterTable(old, leave.table());
      }
      case Change.SetOwner owner -> setOwner(connectors.existing(owner.table()).stored());
      case Change.DropTable drop -> require(connectors.existing(drop.table()), Privilege.DROP);
      case Change.AddPartition add ->
          requireLocation(add.partition().location(), root(add.table()));
      case Change.AlterPartition alter ->
          requireLocation(alter.altered().location(), root(alter.table()));
      case Change.Reshape reshape -> requirePlain(reshape.shape().storage());
      case Change.MoveFiles move -> require(connectors.named(move.target()), Privilege.INSERT);
      case Change.PublishFolder publish ->
          requirePath(publish.target(), publish.overwrite() ? Use.OVERWRITE : Use.WRITE);
      case Change.RemoveSource source -> requirePath(source.uri(), Use.OVERWRITE);
      default -> {}
    }
  }

  void require(Connector table, Connector.Action action, Change change) {
    boolean ofRows = action == Connector.Action.WRITE || action == Connector.Action.CHANGE_ROWS;
    if (!ofRows || !rewritten.contains(table.stored().id())) {
      needs(action, change).forEach(privilege -> require(table, privilege));
    }
  }

  private static List<Privilege> needs(Connector.Action action, Change change) {
    return switch (change) {
      case Change.WriteFiles write when !write.overwrite() -> List.of(Privilege.INSERT);
      case Change.WriteFolder write when !write.overwrite() -> List.of(Privilege.INSERT);
      case Change.WriteIceberg write when !write.overwrite() -> List.of(Privilege.INSERT);
      case Change.AddPartition _ -> List.of(Privilege.INSERT);
      case Change.DropPartition _ -> List.of(Privilege.DELETE);
      case Change.MoveFiles _ -> List.of(Privilege.SELECT, Privilege.DELETE);
      default ->
          switch (action) {
            case WRITE, CHANGE_ROWS -> List.of(Privilege.INSERT, Privilege.DELETE);
            case TRUNCATE -> List.of(Privilege.DELETE);
            case ALTER, CHANGE_PARTITIONS -> List.of(Privilege.ALTER);
            case DROP -> List.of(Privilege.DROP);
          };
    };
  }

  private void require(Connector table, Privilege privilege) {
    if (!connectors.isNew(table)) {
      rights.require(privilege, table.stored());
    }
  }

  private void alterDatabase(Database altered) {
    rights.require(Privilege.ALTER, altered.name());
    storage
        .database(altered.name())
        .ifPresent(
            old -> {
              if (!old.owner().equals(altered.owner()) && !rights.owns(old.name())) {
                throw rights.lacks("the ownership of database " + old.name());
              }
              requireLocation(altered.location(), old.location());
            });
  }

  private void createTable(Change.CreateTable create) {
    Table table = create.table();
    requireCreate(table);
    requirePlain(table.storage());
    // Without columns it is attached, and its metadata may name any file.
    if (table.isIceberg() && (table.columns().isEmpty() || !pointers(table).isEmpty())) {
      paths.requireOwnCode();
    }
    requireLocation(table.location(), null);
    // The new text would read with the rights of the old one's owner.
    if (create.replace()
        && connectors
            .open(new Request.GetTable(table.name(), table.temporary()))
            .map(Connector::stored)
            .filter(old -> old.table().temporary() == table.temporary() && !rights.is(old.owner()))
            .isPresent()) {
      throw rights.lacks("the ownership of " + table.name() + ", which replacing a view takes");
    }
  }

  private void alterTable(Connector table, Table altered) {
    Table old = table.stored().table();
    if (!old.name().database().equals(altered.name().database())) {
      // There, others have rights on it.
      Privilege.ON_ROWS.forEach(privilege -> require(table, privilege));
      requireCreate(altered);
    }
    if (!Objects.equals(old.viewText(), altered.viewText())) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED, "a view's text changes only by replacing the view");
    }
    if (!old.storage().inputFormat().equals(altered.storage().inputFormat())) {
      requirePlain(altered.storage());
    }
    if (altered.isIceberg() && (!old.isIceberg() || !pointers(old).equals(pointers(altered)))) {
      paths.requireOwnCode();
    }
    requireLocation(altered.location(), old.location());
  }

  private static Map<String, String> pointers(Table table) {
    return Maps.filterKeys(table.properties(), POINTER.asMatchPredicate()::test);
  }

  private void setOwner(StoredTable table) {
    if (table.table().viewText() != null) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "only an admin gives a view another owner, since it reads with its owner's rights");
    }
    if (!rights.owns(table)) {
      throw rights.lacks("the ownership of table " + table.table().name());
    }
  }

  private @Nullable String root(QualifiedName table) {
    return connectors.named(table).stored().table().location();
  }

  private void requirePlain(@Nullable Storage format) {
    if (format != null && !PLAIN_FORMAT.matcher(format.inputFormat()).matches()) {
      paths.requireOwnCode();
    }
  }

  /** Through a table, its owner can read, write and delete all that lies in its folder. */
  private void requireLocation(@Nullable String location, @Nullable String own) {
    if (location != null && !location.equals(own)) {
      requirePath(
          location, own != null && Uris.isWithin(location, own) ? Use.READ_ALL : Use.OVERWRITE);
    }
  }

  private void requirePath(String path, Use use) {
    if (!rights.isUnlimited()) {
      String uri = Uris.absolute(path);
      if (paths.refusal(uri, use).orElse(null) instanceof String reason) {
        throw new SkepException(ErrorCode.NOT_ALLOWED, Uris.shown(uri) + reason);
      }
    }
  }
}
