package dev.skep.server.table;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A catalog that other programs keep changing, and whose databases appear beside Skep's own. Each
 * answer is as of now.
 */
public interface AttachedCatalog extends AutoCloseable {
  /** A permanent function, as such a catalog knows it. */
  record Function(QualifiedName name, String className, List<File> files) {}

  /** A jar, file or archive of a function. */
  record File(Resource.Kind kind, String uri) {}

  /** One statement's dealings with the catalog. */
  interface Visit extends Ledger {
    Optional<Connector> open(QualifiedName name);

    /** The statement has ended. */
    void close();
  }

  /** Such as "the metastore". Stored grants name their catalog by it, so it must never change. */
  String title();

  List<String> databases();

  Optional<Database> database(String name);

  /** Whether a new database of this name belongs here. */
  boolean wouldHold(String database);

  /** Those of a database, readable or not, sorted by name. */
  List<TableEntry> tables(String database);

  /** Those of these that exist, in any order. */
  List<StoredTable> describe(String database, List<String> tables);

  /** All of its tables if that is quick enough, and else those of some databases. */
  List<StoredTable> describeMany(Collection<String> atLeast);

  Visit visit(Invocation invocation, Listings listings);

  default Optional<Function> function(QualifiedName name) {
    return Optional.empty();
  }

  default List<Function> functions() {
    return List.of();
  }

  /** Creates it, or replaces one of its name. */
  default void put(Function function, String owner) {
    throw new SkepException(ErrorCode.UNSUPPORTED, "functions in " + title());
  }

  default void drop(Function function) {
    throw new SkepException(ErrorCode.UNSUPPORTED, "functions in " + title());
  }

  @Override
  void close();
}
