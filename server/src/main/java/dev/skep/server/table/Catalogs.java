package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.registry.Catalog;
import dev.skep.registry.table.Databases;
import dev.skep.registry.table.StoredTable;
import dev.skep.registry.table.Tables;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.User;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which catalog a database's name means. One of Skep's own comes first unless it is empty, so
 * a statement on it asks no other catalog. Temporary tables are always Skep's own.
 */
public final class Catalogs implements AutoCloseable {
  /** A database of an attached catalog. */
  public record Attached(AttachedCatalog catalog, Database database) {}

  private final Databases databases;
  private final Tables tables;
  private final Overlay overlay;
  private volatile @Nullable AccessRules access;
  private final List<AttachedCatalog> attached;
  private final List<AttachedCatalog> unlisted = new CopyOnWriteArrayList<>();

  /** Of two attached catalogs with a database of one name, the first counts. */
  public Catalogs(Catalog own, List<AttachedCatalog> attached) {
    this(own, attached, Overlay.NONE);
  }

  public Catalogs(Catalog own, List<AttachedCatalog> attached, Overlay overlay) {
    this.overlay = overlay;
    this.databases = new Databases(own);
    this.tables = new Tables(own);
    this.attached = attached;
  }

  /** Adds databases that have no files, and that are found only by their names. */
  public void addUnlisted(AttachedCatalog catalog) {
    unlisted.add(catalog);
  }

  Overlay overlay() {
    return overlay;
  }

  /** From now on, users have only what they own and what they were granted. */
  public void enforce(AccessRules rules) {
    access = rules;
  }

  public Rights rights(User user) {
    return new Rights(this, access, user);
  }

  /** Those of a view's owner, who need not be connected. */
  Rights rightsOf(String owner) {
    return rights(Objects.requireNonNull(access).user(owner.toLowerCase(Locale.ROOT)));
  }

  boolean limits(User user) {
    return access != null && !user.has(Role.ADMIN);
  }

  boolean trustsCode() {
    return !(access instanceof AccessRules rules) || rules.trustsCode();
  }

  /** Such a database shows each user only what they may see, and so is open to all. */
  boolean isUnlisted(String database) {
    return unlisted.stream().anyMatch(catalog -> catalog.database(database).isPresent())
        && !databases.holdsAnything(database);
  }

  String ownOwner(String database) {
    return databases.find(database).map(Database::owner).orElse("");
  }

  boolean ownsTableIn(String database, String user) {
    return tables.anyOwnedIn(database, user);
  }

  public List<AttachedCatalog> attached() {
    return attached;
  }

  /** Empty if the name means a database of Skep's own, or none. */
  public Optional<Attached> attached(String database) {
    List<AttachedCatalog> candidates =
        Stream.concat(
                unlisted.stream().filter(catalog -> catalog.database(database).isPresent()),
                attached.stream())
            .toList();
    if (candidates.isEmpty()
        || Database.isBuiltins(database)
        || databases.holdsAnything(database)) {
      return Optional.empty();
    }
    for (AttachedCatalog catalog : candidates) {
      if (catalog.database(database).orElse(null) instanceof Database found) {
        return Optional.of(new Attached(catalog, found));
      }
    }
    return Optional.empty();
  }

  /** Empty if the database has none, or is gone. */
  public String owner(String database) {
    return attached(database)
        .map(Attached::database)
        .or(() -> databases.find(database))
        .map(Database::owner)
        .orElse("");
  }

  public boolean exists(String database) {
    return databases.exists(database) || attached(database).isPresent();
  }

  /** Refuses to keep something in Skep's own catalog that would then hide another's database. */
  public void requireOwn(String database, String what) {
    attached(database)
        .ifPresent(
            found -> {
              throw new SkepException(
                  ErrorCode.UNSUPPORTED,
                  "%s in %s, a database of %s. Create it in one of Skep's own"
                      .formatted(what, database, found.catalog().title()));
            });
  }

  /**
   * The names that a session sees, sorted.
   *
   * @param warn is told of each database that another hides
   */
  public List<String> databases(Session session, Consumer<String> warn) {
    Rights rights = rights(session.user());
    SortedSet<String> names = new TreeSet<>(databases.names());
    for (AttachedCatalog catalog : attached) {
      for (String name : catalog.databases()) {
        if (!names.add(name) && databases.holdsAnything(name) && rights.sees(name)) {
          warn.accept(
              "Skep's own database %s hides the one in %s, until it is dropped or empty."
                  .formatted(name, catalog.title()));
        }
      }
    }
    return names.stream().filter(rights::sees).toList();
  }

  /** What a session sees in a database, sorted by name. */
  public List<TableEntry> tables(Session session, String database) {
    Rights rights = rights(session.user());
    if (!rights.opens(new QualifiedName(database, ""))) {
      // Only its description says who owns a table.
      return describe(session, database, _ -> true).stream().map(TableEntry::of).toList();
    }
    Map<String, TableEntry> byName = new TreeMap<>();
    attached(database)
        .ifPresent(
            found ->
                found
                    .catalog()
                    .tables(database)
                    .forEach(entry -> byName.put(entry.name().name(), entry)));
    tables
        .list(database, session.id())
        .forEach(stored -> byName.put(stored.table().name().name(), TableEntry.of(stored.table())));
    return List.copyOf(byName.values());
  }

  /** The same with their descriptions, for those whose names are wanted. */
  public List<Table> describe(Session session, String database, Predicate<String> wanted) {
    Rights rights = rights(session.user());
    List<StoredTable> found = new ArrayList<>();
    attached(database)
        .filter(_ -> rights.sees(database))
        .map(Attached::catalog)
        .ifPresent(
            catalog ->
                found.addAll(
                    catalog.describe(
                        database,
                        catalog.tables(database).stream()
                            .map(entry -> entry.name().name())
                            .filter(wanted)
                            .toList())));
    found.addAll(tables.list(database, session.id()));
    Map<String, Table> byName = new TreeMap<>();
    found.stream()
        .filter(rights::sees)
        .forEach(stored -> byName.put(stored.table().name().name(), stored.table()));
    byName.keySet().removeIf(wanted.negate());
    return List.copyOf(byName.values());
  }

  /**
   * The folders of attached catalogs' tables, without those of their partitions. This is slow.
   *
   * @param near the databases to ask about where there are too many tables to ask about all
   */
  List<Tables.Claim> claims(Collection<String> near) {
    List<Tables.Claim> claims = new ArrayList<>();
    for (AttachedCatalog catalog : attached) {
      for (StoredTable stored : catalog.describeMany(near)) {
        if (stored.table().location() instanceof String folder) {
          claims.add(
              new Tables.Claim(stored.id(), stored.table().name().toString(), List.of(), folder));
        }
      }
    }
    return claims;
  }

  @Override
  public void close() {
    attached.forEach(AttachedCatalog::close);
  }
}
