package dev.skep.protocol.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.skep.model.Database;
import dev.skep.model.Domain;
import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.protocol.SparkSetup;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Facet;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker asks of the daemon during a statement. The daemon authorizes each request for that
 * statement's user.
 *
 * @param <R> the type of the answer
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Request<R> {
  @SuppressWarnings("unchecked")
  default Class<R> answerType() {
    var request = (ParameterizedType) getClass().getGenericInterfaces()[0];
    return (Class<R>) request.getActualTypeArguments()[0];
  }

  /** A database, if it exists. */
  record GetDatabase(String name) implements Request<Database> {}

  /** A table or view, if it exists; a temporary table comes first where the flag allows one. */
  record GetTable(QualifiedName name, boolean temporaryToo) implements Request<TableSnapshot> {}

  /** An earlier state of a table that was described, or a table about it. */
  record GetFacet(String table, Facet facet) implements Request<TableSnapshot> {}

  /**
   * The same for a query that reads it.
   *
   * @param view the id of the view whose text names it
   */
  record ReadTable(GetTable table, @Nullable String view) implements Request<TableSnapshot> {}

  /** An answer holds this many partitions or splits, unless it is the last. */
  int PAGE = 10_000;

  /**
   * The partitions of a table that a domain of its partition columns allows, after the first few.
   */
  record GetPartitions(String table, Domain domain, int skip) implements Request<Partition[]> {}

  /** Only the values of the same partitions. */
  record GetPartitionValues(String table, Domain domain, int skip) implements Request<String[][]> {
    @Override
    public Class<String[][]> answerType() {
      return String[][].class;
    }
  }

  /** The splits of some partitions that may hold rows of a domain, after the first few. */
  record GetSplits(String table, List<List<String>> partitions, Domain domain, int skip)
      implements Request<SplitPage> {}

  /** The different shapes of the partitions that a domain allows. */
  record GetShapes(String table, Domain domain) implements Request<Shape[]> {
    @Override
    public Class<Shape[]> answerType() {
      return Shape[].class;
    }
  }

  /** The current version of a permanent function, if it exists. */
  record GetFunction(QualifiedName name) implements Request<FunctionDefinition> {}

  /** Copies a resource of this session, or of a function it was given, into the worker's folder. */
  record Localize(String sha256) implements Request<String> {}

  /** Fetches, for this statement alone, a jar or file that one of its functions asks for. */
  record Require(Resource.Kind kind, String source) implements Request<Resource[]> {}

  /**
   * Checks a path or URI that the statement names, and answers with its absolute URI.
   *
   * @param local whether a bare path is on the server's disk, whatever {@code fs.defaultFS} says
   */
  record CheckPath(String path, boolean overwrite, boolean local) implements Request<String> {
    public CheckPath(String path, boolean overwrite) {
      this(path, overwrite, false);
    }

    @Override
    public Class<String> answerType() {
      return String.class;
    }
  }

  /**
   * The folder for a new table that names none: the usual one, unless another table has it.
   *
   * @param empty whether it must not hold rows either
   */
  record FreeFolder(String usual, boolean empty) implements Request<String> {}

  /**
   * Where the files for the partitions with these leading values go.
   *
   * @param table as it was described, or {@link TableSnapshot#uncommitted}
   */
  record BeginWrite(TableSnapshot table, List<String> leading) implements Request<WriteTarget> {}

  /**
   * A new empty folder to write into, removed when the statement ends. For the root of a {@link
   * WriteTarget.Place} that is a URI, it is hidden in there and a URI is answered. For the
   * warehouse's, a path is.
   */
  record Stage(String root) implements Request<String> {}

  /** The same where executors reach it: a URI also if the warehouse is remote. */
  record StageForExecutors(String root) implements Request<String> {}

  /** The Spark application on which this statement runs its plans. */
  record GetSpark() implements Request<SparkSetup> {}

  /**
   * Comes before the statement runs a script or a method of its user's choice, while the worker's
   * word still counts. From then on the worker serves only that user.
   */
  record RunOwnCode() implements Request<Void> {
    @Override
    public Class<Void> answerType() {
      return Void.class;
    }
  }

  /** Local paths in the statement's strings. If this worker misses one, a fresh one takes over. */
  record Reach(List<String> paths) implements Request<Void> {
    @Override
    public Class<Void> answerType() {
      return Void.class;
    }
  }

  /**
   * Becomes the one statement of this server that changes a table's rows. From then on it sees all
   * tables afresh.
   *
   * @param insists whether to wait, and to fail if the rows cannot be changed, where the answer
   *     would be no
   * @param needs what its changes take, besides SELECT
   */
  record TakeTurn(QualifiedName table, boolean insists, List<Privilege> needs)
      implements Request<Boolean> {
    /** For merging files. */
    public TakeTurn(QualifiedName table, boolean insists) {
      this(table, insists, List.of(Privilege.INSERT));
    }

    @Override
    public Class<Boolean> answerType() {
      return Boolean.class;
    }
  }

  /** Commits the statement's changes. */
  record Commit(List<Change> changes) implements Request<Void> {}
}
