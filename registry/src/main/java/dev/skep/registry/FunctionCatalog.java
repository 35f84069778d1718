package dev.skep.registry;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Permanent functions: every version of each, and the files that they own. */
public final class FunctionCatalog {
  /** What creating a function does if its name is taken. */
  public enum IfExists {
    FAIL,
    KEEP,
    REPLACE
  }

  /**
   * A version to be.
   *
   * @param content where to copy each resource from
   */
  public record Draft(
      FunctionInfo info,
      List<Resource> resources,
      Function<Resource, Path> content,
      String user,
      List<Overload> overloads,
      @Nullable Routine routine) {
    /** A function that is one class. */
    public Draft(
        FunctionInfo info,
        List<Resource> resources,
        Function<Resource, Path> content,
        String user) {
      this(info, resources, content, user, List.of(), null);
    }
  }

  /** An answer that holds for as long as the catalog stays at this revision. */
  private record Lookup(long revision, Optional<FunctionVersion> found) {}

  private static final int MOST_CACHED = 1000;

  private final Cache<QualifiedName, Lookup> lookups =
      CacheBuilder.newBuilder().maximumSize(MOST_CACHED).build();
  private final Catalog catalog;
  private final FileStore store;
  private final InstantSource clock;
  private final Consumer<String> checkDatabase;

  public FunctionCatalog(Catalog catalog, Path storeFolder, InstantSource clock) {
    this(catalog, storeFolder, clock, _ -> {});
  }

  /**
   * @param checkDatabase may refuse a database for new functions
   */
  public FunctionCatalog(
      Catalog catalog, Path storeFolder, InstantSource clock, Consumer<String> checkDatabase) {
    this.checkDatabase = checkDatabase;
    this.catalog = catalog;
    this.store = new FileStore(storeFolder, catalog);
    this.clock = clock;
  }

  /** Whether a database holds functions. Deleting its row drops them. */
  public static boolean anyIn(Handle handle, String database) {
    return handle
        .select("SELECT 1 FROM function_versions WHERE database_name = ? LIMIT 1", database)
        .mapTo(int.class)
        .findOne()
        .isPresent();
  }

  public Optional<FunctionVersion> current(QualifiedName name) {
    long revision = catalog.revision();
    Lookup lookup = lookups.getIfPresent(name);
    if (lookup == null || lookup.revision() != revision) {
      lookup = new Lookup(revision, catalog.read(handle -> FunctionRows.current(handle, name)));
      lookups.put(name, lookup);
    }
    return lookup.found();
  }

  /** The current version or, for a name such as {@code f@3}, that version under that name. */
  public Optional<FunctionVersion> find(QualifiedName name) {
    String bare = FunctionDefinition.unversioned(name.name());
    return current(name)
        .or(
            () ->
                bare.equals(name.name())
                    ? Optional.empty()
                    : versions(new QualifiedName(name.database(), bare)).stream()
                        .filter(version -> name.name().equals(bare + "@" + version.number()))
                        .findAny()
                        .map(version -> version.named(name.toString())));
  }

  /** The current versions of the functions in SQL, by {@code database.name}. */
  public Map<String, Routine> inSql() {
    return catalog.read(FunctionRows::inSql);
  }

  /** Oldest first; empty if there is no such function. */
  public List<FunctionVersion> versions(QualifiedName name) {
    return catalog.read(handle -> FunctionRows.versions(handle, name));
  }

  /** The current version of every function, in no order. */
  public List<FunctionInfo> list() {
    return catalog.read(FunctionRows::allCurrent);
  }

  /** Of every function, by {@code database.name}. */
  public Map<String, LastChange> lastChanges() {
    return catalog.read(FunctionRows::lastChanges);
  }

  /** The version that {@link #find} gives, held for one statement. */
  public Optional<PinnedFunction> pin(QualifiedName name) {
    Optional<FunctionVersion> version = find(name);
    while (version.isPresent()) {
      try {
        return Optional.of(PinnedFunction.open(version.get().definition(), store::open));
      } catch (NoSuchFileException e) {
        // Most likely it was dropped and collected between the lookup and now.
        Optional<FunctionVersion> latest = find(name);
        if (latest.equals(version)) {
          throw new SkepException(
              ErrorCode.INVALID_OPERATION,
              "The store lacks %s, a file of function %s. Restore it, or replace the function."
                  .formatted(e.getFile(), name),
              e);
        }
        version = latest;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return Optional.empty();
  }

  /** Throws as {@link #create} would for this name, and tells whether it would make a version. */
  public boolean wouldCreate(QualifiedName name, IfExists ifExists) {
    checkDatabase.accept(name.database());
    return catalog.read(handle -> nextNumber(handle, name, ifExists)).isPresent();
  }

  /** The new version, or empty if an existing function was kept. */
  public Optional<FunctionVersion> create(QualifiedName name, Draft draft, IfExists ifExists) {
    return createAll(Map.of(name, draft), ifExists).stream().findFirst();
  }

  /** The new versions. If one cannot be made, none is. */
  public List<FunctionVersion> createAll(Map<QualifiedName, Draft> drafts, IfExists ifExists) {
    drafts.keySet().stream().map(QualifiedName::database).distinct().forEach(checkDatabase);
    return changeStore(
        handle -> {
          List<FunctionVersion> made = new ArrayList<>();
          drafts.forEach(
              (name, draft) ->
                  nextNumber(handle, name, ifExists)
                      .ifPresent(number -> made.add(insert(handle, name, number, draft))));
          return made;
        });
  }

  /** Adds a version that builds on {@code previous}, which must still be the current one. */
  public FunctionVersion createAfter(
      QualifiedName name, Draft draft, Optional<FunctionVersion> previous) {
    return changeStore(
        handle -> {
          if (!FunctionRows.current(handle, name).equals(previous)) {
            throw new SkepException(
                ErrorCode.CONFLICT,
                "Another statement has just changed function %s. Run this one again."
                    .formatted(name));
          }
          return insert(
              handle, name, nextNumber(handle, name, IfExists.REPLACE).orElseThrow(), draft);
        });
  }

  private FunctionVersion insert(Handle handle, QualifiedName name, int number, Draft draft) {
    for (Resource resource : draft.resources()) {
      store.put(resource.sha256(), draft.content().apply(resource));
    }
    FunctionVersion version =
        new FunctionVersion(
            number,
            draft.info(),
            draft.resources(),
            draft.user(),
            clock.instant(),
            draft.overloads(),
            draft.routine());
    FunctionRows.insert(handle, name, version);
    return version;
  }

  /** Adds a version that repeats an earlier one: the given one, or else the one before the last. */
  public FunctionVersion rollBack(QualifiedName name, OptionalInt target, String user) {
    return catalog.write(
        handle -> {
          List<FunctionVersion> versions = FunctionRows.versions(handle, name);
          if (versions.isEmpty()) {
            throw notFound(name.toString());
          }
          int number = target.orElse(versions.size() - 1);
          if (number < 1 || number > versions.size()) {
            throw new SkepException(
                ErrorCode.INVALID_OPERATION,
                "Function %s has no %s to roll back to. Its current version is %d."
                    .formatted(
                        name,
                        target.isPresent() ? "version " + number : "earlier version",
                        versions.size()));
          }
          FunctionVersion old = versions.get(number - 1);
          FunctionVersion version =
              new FunctionVersion(
                  versions.size() + 1,
                  old.info(),
                  old.resources(),
                  user,
                  clock.instant(),
                  old.overloads(),
                  old.routine());
          FunctionRows.insert(handle, name, version);
          return version;
        });
  }

  /** Removes every version. Their files await {@link #collect}. */
  public void drop(QualifiedName name) {
    catalog.update(
        handle -> {
          handle.execute(
              "DELETE FROM function_versions WHERE database_name = ? AND name = ?",
              name.database(),
              name.name());
          GrantCatalog.forget(handle, Securable.function(Securable.OWN, name));
        });
  }

  /** Deletes the store's files that no version needs. */
  public void collect() {
    if (catalog.read(FileStore::folderName).isPresent()) {
      changeStore(
          handle -> {
            store.retain(
                handle
                    .select("SELECT DISTINCT sha256 FROM function_resources")
                    .mapTo(String.class)
                    .set());
            return true;
          });
    }
  }

  public static SkepException notFound(String name) {
    return new SkepException(ErrorCode.INVALID_FUNCTION, "Invalid function " + name);
  }

  private <T> T changeStore(Function<Handle, T> work) {
    var _ = store.folder();
    return catalog.write(work);
  }

  private static OptionalInt nextNumber(Handle handle, QualifiedName name, IfExists ifExists) {
    Database.refuseBuiltins(name.database());
    if (handle
        .select("SELECT 1 FROM databases WHERE name = ? AND placeholder = 0", name.database())
        .mapTo(int.class)
        .findOne()
        .isEmpty()) {
      throw new SkepException(
          ErrorCode.DATABASE_NOT_FOUND, "Database does not exist: " + name.database());
    }
    Optional<FunctionVersion> current = FunctionRows.current(handle, name);
    if (current.isEmpty()) {
      return OptionalInt.of(1);
    }
    return switch (ifExists) {
      case REPLACE -> OptionalInt.of(current.get().number() + 1);
      case KEEP -> OptionalInt.empty();
      case FAIL ->
          throw new SkepException(
              ErrorCode.ALREADY_EXISTS,
              "Function %s already exists. Use CREATE OR REPLACE FUNCTION to change it."
                  .formatted(name));
    };
  }
}
