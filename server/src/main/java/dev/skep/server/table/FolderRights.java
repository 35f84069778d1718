package dev.skep.server.table;

import com.google.common.base.Suppliers;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.Privilege;
import dev.skep.model.SkepException;
import dev.skep.registry.Securable;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.User;
import dev.skep.storage.PathPolicy.Use;
import dev.skep.storage.Uris;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks of a path what {@link Rights} asks of the tables and databases whose folders it is in or
 * holds.
 */
final class FolderRights implements Clearance {
  private record Folder(String real, boolean ofTable, Predicate<Privilege> allows) {}

  private final TableStorage storage;
  private final User user;
  private final Supplier<Rights> rights;
  private final FolderOwners spelling;
  private final Supplier<Boolean> mayRunCode;
  private final Supplier<List<Folder>> folders = Suppliers.memoize(this::findFolders);

  private FolderRights(TableStorage storage, User user) {
    this.storage = storage;
    this.user = user;
    this.mayRunCode =
        Suppliers.memoize(() -> storage.catalogs().trustsCode() || mayUseEveryTable());
    this.rights = Suppliers.memoize(() -> storage.catalogs().rights(user));
    this.spelling = new FolderOwners(storage, Set.of(), List.of());
  }

  static Clearance of(TableStorage storage, User user) {
    return storage.catalogs().limits(user) ? new FolderRights(storage, user) : Clearance.FULL;
  }

  /** It names no table, since those that are closed are not listed either. */
  @Override
  public synchronized Optional<String> refusal(String uri, Use use) {
    boolean writes = use == Use.WRITE || use == Use.OVERWRITE;
    List<Privilege> needed = writes ? Privilege.ON_ROWS : List.of(Privilege.SELECT);
    String real = real(uri);
    if (real.matches("(?s)hdfs:.*/\\.(reserved|snapshot)(/.*)?")) {
      return Optional.of(" is a second name for files, which only an admin may use");
    }
    List<Folder> around =
        folders.get().stream().filter(folder -> Uris.isWithin(real, folder.real())).toList();
    List<Folder> deciding = new ArrayList<>(around.stream().filter(Folder::ofTable).toList());
    if (deciding.isEmpty()) {
      // A warehouse's folder is that of its default database, and holds all the others.
      around.stream()
          .max(Comparator.comparingInt(folder -> folder.real().length()))
          // Whoever may create tables needs the parts of the folder that no table has.
          .filter(database -> !database.allows().test(Privilege.CREATE))
          .ifPresent(deciding::add);
    }
    if (use == Use.READ_ALL || use == Use.OVERWRITE) {
      folders.get().stream()
          .filter(folder -> Uris.isWithin(folder.real(), real))
          .forEach(deciding::add);
    }
    return deciding.stream().allMatch(folder -> needed.stream().allMatch(folder.allows()))
        ? Optional.empty()
        : Optional.of(
            " lies in or holds the folder of a table or database that user %s may not %s"
                .formatted(user.name(), writes ? "write" : "read"));
  }

  /** The kernel knows no tables, and workers have the server's keys to remote stores. */
  @Override
  public synchronized void requireOwnCode() {
    if (!mayRunCode.get()) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "the own code of user %s could reach the files of databases that they may not read and write. An admin can make it a permanent function, or the operator can accept the risk with worker.allow-unconfined-developers=true"
              .formatted(user.name()));
    }
  }

  /** One HDFS answers under many names and protocols, so there only the path counts. */
  private String real(String uri) {
    return spelling.resolve(uri).replaceFirst("^(s?web)?hdfs://[^/]*", "hdfs:");
  }

  private boolean mayUseEveryTable() {
    return ownDatabases().stream().allMatch(database -> isOpen(Securable.OWN, database))
        && storage.catalogs().attached().stream()
            .allMatch(
                catalog ->
                    catalog.databases().stream()
                        .flatMap(name -> catalog.database(name).stream())
                        .allMatch(database -> isOpen(catalog.title(), database)));
  }

  private boolean isOpen(String catalog, Database database) {
    return Privilege.ON_ROWS.stream()
        .allMatch(privilege -> rights.get().has(privilege, Rights.place(catalog, database)));
  }

  private List<Database> ownDatabases() {
    return storage.databases().names().stream()
        .flatMap(name -> storage.databases().find(name).stream())
        .map(storage.locations()::located)
        .toList();
  }

  private List<Folder> findFolders() {
    List<Folder> found = new ArrayList<>();
    Map<String, Folder> roots = new HashMap<>();
    Map<String, Predicate<Privilege>> byId = new HashMap<>();
    Map<String, Rights.Place> own = addDatabases(Securable.OWN, ownDatabases(), found);
    for (StoredTable stored : storage.tables().all()) {
      Predicate<Privilege> allows =
          privilege ->
              rights.get().is(stored.owner())
                  || (!stored.table().temporary() && has(privilege, own, stored));
      byId.put(stored.id(), allows);
      if (stored.table().location() instanceof String root) {
        roots.put(stored.id(), new Folder(real(root), true, byPath(stored, allows)));
      }
    }
    found.addAll(roots.values());
    for (Tables.Claim claim : storage.tables().claims()) {
      String real = real(claim.location());
      if (!(roots.get(claim.tableId()) instanceof Folder root
          && Uris.isWithin(real, root.real()))) {
        found.add(new Folder(real, true, byId.getOrDefault(claim.tableId(), _ -> false)));
      }
    }
    for (AttachedCatalog catalog : storage.catalogs().attached()) {
      List<Database> databases =
          catalog.databases().stream().flatMap(name -> catalog.database(name).stream()).toList();
      Map<String, Rights.Place> places = addDatabases(catalog.title(), databases, found);
      for (StoredTable stored : catalog.describeMany(places.keySet())) {
        add(
            stored.table().location(),
            true,
            byPath(stored, privilege -> has(privilege, places, stored)),
            found);
      }
    }
    return found;
  }

  /** Whoever writes an Iceberg table's metadata by hand can make it name any file. */
  private Predicate<Privilege> byPath(StoredTable stored, Predicate<Privilege> allows) {
    return stored.table().isIceberg()
        ? allows.and(privilege -> privilege == Privilege.SELECT || mayRunCode.get())
        : allows;
  }

  private boolean has(Privilege privilege, Map<String, Rights.Place> places, StoredTable stored) {
    return places.get(stored.table().name().database()) instanceof Rights.Place place
        && rights.get().has(privilege, place, stored.table().name());
  }

  private Map<String, Rights.Place> addDatabases(
      String catalog, List<Database> databases, List<Folder> found) {
    Map<String, Rights.Place> places = new HashMap<>();
    for (Database database : databases) {
      Rights.Place place = Rights.place(catalog, database);
      places.put(database.name(), place);

      add(database.location(), false, privilege -> rights.get().has(privilege, place), found);
    }
    return places;
  }

  private void add(
      @Nullable String location, boolean ofTable, Predicate<Privilege> allows, List<Folder> found) {
    if (location != null && !location.isEmpty()) {
      found.add(new Folder(real(location), ofTable, allows));
    }
  }
}
