package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.LoadCheck;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Buckets;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableDraft;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Shape;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** ALTER TABLE, and the forms of ALTER VIEW that hold no query. */
final class AlterTable {
  /** The clauses that a materialized view takes. */
  private static final Set<Integer> KEEPING_ROWS =
      Set.of(
          HiveParser.TOK_ALTERTABLE_RENAME,
          HiveParser.TOK_ALTERTABLE_PROPERTIES,
          HiveParser.TOK_ALTERTABLE_OWNER);

  /** The properties that decide where a line is cut, and how its bytes are read. */
  private static final Pattern LAYOUT_PROPERTY =
      Pattern.compile(
          ".*\\.delim|.*Char|serialization\\.(format|encoding)|input\\.regex.*|avro\\.schema\\..*");

  private final StatementContext context;
  private final TableReader reader;
  private final TableRules rules;
  private final MovedRows rows;
  private final ASTNode tree;
  private final ASTNode clause;
  private final TableSnapshot snapshot;
  private final Table table;

  AlterTable(
      StatementContext context,
      TableReader reader,
      TableRules rules,
      MovedRows rows,
      ASTNode tree) {
    this.rows = rows;
    this.context = context;
    this.reader = reader;
    this.rules = rules;
    this.tree = tree;
    this.clause = Syntax.child(tree, 1);
    this.snapshot = TableLookup.tableOrView(context, Syntax.child(tree, 0));
    this.table = snapshot.table();
  }

  List<Change> changes() {
    if (table.materializedQuery() != null && !KEEPING_ROWS.contains(clause.getType())) {
      TableLookup.requireTable(table, "this kind of ALTER");
    }
    // Tools rename a view as they would a table.
    if (isView() != (tree.getType() == HiveParser.TOK_ALTERVIEW)
        && clause.getType() != HiveParser.TOK_ALTERTABLE_RENAME) {
      throw isView()
          ? new SkepException(
              ErrorCode.ALTER_OF_VIEW, "To alter a view you need to use the ALTER VIEW command.")
          : new SkepException(
              ErrorCode.ALTER_OF_TABLE,
              "To alter a base table you need to use the ALTER TABLE command.");
    }
    return Syntax.has(tree, HiveParser.TOK_PARTSPEC)
        ? partitionChanges(PartitionSpec.within(tree, table))
        : tableChanges();
  }

  private List<Change> partitionChanges(PartitionSpec spec) {
    return switch (clause.getType()) {
      case HiveParser.TOK_ALTERTABLE_RENAMEPART ->
          new AlterPartitions(context, snapshot).rename(spec, clause);
      case HiveParser.TOK_ALTERPARTITION_LOCATION ->
          new AlterPartitions(context, snapshot).move(spec, clause);
      case HiveParser.TOK_ALTERPARTITION_UPDATESTATS,
          HiveParser.TOK_ALTERPARTITION_UPDATECOLSTATS -> {
        spec.existing(new TableParts(context, snapshot));
        yield tableChanges();
      }
      case HiveParser.TOK_ALTERTABLE_ADDCOLS,
          HiveParser.TOK_ALTERTABLE_REPLACECOLS,
          HiveParser.TOK_ALTERTABLE_RENAMECOL,
          HiveParser.TOK_ALTERTABLE_DROPCOL ->
          reshape(
              spec,
              (own, files) -> {
                var columns = new AlterColumns(context, own, files);
                Table altered = columns.altered(clause);
                columns.checkTypes(altered, true, reader);
                if (!Shape.canBeReadAs(own, altered.columns()) && !files.samples().isEmpty()) {
                  throw StoredFiles.wouldMisread(
                      table,
                      "the partition's format can be read only with the types that wrote it");
                }
                return altered;
              });
      default -> {
        UnaryOperator<Storage> format =
            formatChange()
                .orElseThrow(() -> Syntax.unsupported(Syntax.words(clause) + " for one partition"));
        yield reshape(
            spec,
            (own, files) -> {
              Table altered = own.edited(draft -> draft.storage = format.apply(own.storage()));
              checkLoaded(rules.checked(altered), files);
              return altered;
            });
      }
    };
  }

  /** Describes each of some partitions anew. */
  private List<Change> reshape(PartitionSpec spec, BiFunction<Table, StoredFiles, Table> alter) {
    var parts = new TableParts(context, snapshot);
    List<Change> changes = new ArrayList<>();
    for (Partition partition : spec.existing(parts)) {
      Shape old = parts.shapes(partition.values()).getFirst();
      Table own = alter.apply(old.of(table), new StoredFiles(parts, partition));
      var shape =
          new Shape(
              own.storage().equals(table.storage()) ? null : own.storage(),
              own.columns().equals(table.columns()) ? List.of() : own.columns(),
              old.dropped());
      changes.add(new Change.Reshape(table.name(), snapshot.revision(), partition.values(), shape));
    }
    return changes;
  }

  /** What the clause does to a format, if it is about that. */
  private Optional<UnaryOperator<Storage>> formatChange() {
    return Optional.ofNullable(
        switch (clause.getType()) {
          case HiveParser.TOK_ALTERTABLE_SERIALIZER, HiveParser.TOK_ALTERPARTITION_SERIALIZER ->
              old -> StorageClauses.withSerde(clause, old);
          case HiveParser.TOK_ALTERTABLE_SETSERDEPROPERTIES,
              HiveParser.TOK_ALTERPARTITION_SETSERDEPROPERTIES ->
              old -> StorageClauses.with(old, old.serde(), properties());
          case HiveParser.TOK_ALTERTABLE_UNSETSERDEPROPERTIES,
              HiveParser.TOK_ALTERPARTITION_UNSETSERDEPROPERTIES ->
              this::withoutProperties;
          case HiveParser.TOK_ALTERTABLE_FILEFORMAT, HiveParser.TOK_ALTERPARTITION_FILEFORMAT ->
              old -> StorageClauses.of(clause, old, context.conf());
          default -> null;
        });
  }

  private List<Change> tableChanges() {
    return switch (clause.getType()) {
      case HiveParser.TOK_ALTERTABLE_RENAME, HiveParser.TOK_ALTERVIEW_RENAME -> rename();
      case HiveParser.TOK_ALTERTABLE_ADDCOLS,
          HiveParser.TOK_ALTERTABLE_REPLACECOLS,
          HiveParser.TOK_ALTERTABLE_RENAMECOL,
          HiveParser.TOK_ALTERTABLE_DROPCOL ->
          alterColumns();
      case HiveParser.TOK_ALTERTABLE_PROPERTIES, HiveParser.TOK_ALTERVIEW_PROPERTIES ->
          edit(this::setProperties);
      case HiveParser.TOK_ALTERTABLE_DROPPROPERTIES, HiveParser.TOK_ALTERVIEW_DROPPROPERTIES ->
          edit(this::unsetProperties);
      case HiveParser.TOK_ALTERTABLE_LOCATION ->
          edit(draft -> draft.location = TableLookup.location(context, Syntax.child(clause, 0)));
      case HiveParser.TOK_ALTERTABLE_CLUSTER_SORT ->
          edit(draft -> cluster(Syntax.child(clause, 0), draft));
      case HiveParser.TOK_ALTERTABLE_BUCKETS -> edit(draft -> cluster(clause, draft));
      case HiveParser.TOK_ALTERTABLE_ADDCONSTRAINT ->
          edit(
              draft ->
                  Declarations.add(Declarations.constraints(context, clause, List.of()), draft));
      case HiveParser.TOK_ALTERTABLE_DROPCONSTRAINT -> edit(this::dropConstraint);
      case HiveParser.TOK_ALTERTABLE_OWNER ->
          List.of(
              new Change.SetOwner(
                  table.name(), snapshot.revision(), Names.user(Syntax.child(clause, 0))));
      case HiveParser.TOK_ALTERTABLE_UPDATECOLUMNS -> edit(_ -> {});
      case HiveParser.TOK_ALTERTABLE_EXECUTE -> {
        requireIceberg();
        yield List.of(IcebergClauses.execute(table.name(), clause, context.conf()));
      }
      case HiveParser.TOK_ALTERTABLE_SETPARTSPEC -> {
        requireIceberg();
        yield commit(
            table.edited(
                draft ->
                    draft.storage =
                        IcebergClauses.partitioned(draft.storage, IcebergClauses.terms(clause))));
      }
      case HiveParser.TOK_ALTERTABLE_TOUCH -> commit(table);
      case HiveParser.TOK_ALTERTABLE_ADDPARTS, HiveParser.TOK_ALTERVIEW_ADDPARTS ->
          new AlterPartitions(context, snapshot).add(clause);
      case HiveParser.TOK_ALTERTABLE_DROPPARTS, HiveParser.TOK_ALTERVIEW_DROPPARTS ->
          new AlterPartitions(context, snapshot).drop(clause);

      case HiveParser.TOK_ALTERTABLE_SKEWED, HiveParser.TOK_ALTERTABLE_SKEWED_LOCATION ->
          tuning("SKEWED BY only tunes Hive's joins, and is not recorded.");
      case HiveParser.TOK_ALTERTABLE_EXCHANGEPARTITION -> rows.exchange(snapshot, clause);
      case HiveParser.TOK_ALTERTABLE_PARTCOLTYPE ->
          edit(draft -> new AlterPartitions(context, snapshot).retype(clause, draft));
      case HiveParser.TOK_ALTERTABLE_UPDATESTATS,
          HiveParser.TOK_ALTERTABLE_UPDATECOLSTATS,
          HiveParser.TOK_ALTERPARTITION_UPDATESTATS,
          HiveParser.TOK_ALTERPARTITION_UPDATECOLSTATS ->
          tuning("UPDATE STATISTICS had nothing to do: no statistics are kept.");
      default ->
          edit(
              draft ->
                  draft.storage =
                      formatChange()
                          .orElseThrow(() -> Syntax.unsupported(clause))
                          .apply(table.storage()));
    };
  }

  /** A clause that changes no answer in Hive, and so need not stop a script. */
  private List<Change> tuning(String warning) {
    context.warn(warning);
    return List.of();
  }

  private void requireIceberg() {
    if (!table.isIceberg()) {
      throw Syntax.unsupported(
          Syntax.words(clause) + " for " + table.name() + ", which is no Iceberg table");
    }
  }

  private List<Change> rename() {
    QualifiedName name = Names.table(Syntax.child(clause, 0), context.session());
    Names.checkNew(name.name());
    return commit(table.edited(draft -> draft.name = name));
  }

  private List<Change> alterColumns() {
    AlterColumns columns = new AlterColumns(context, table, new StoredFiles(context, snapshot));
    Table declared = columns.altered(clause);
    Table altered = rules.checked(declared);
    if (altered.columns().size() != declared.columns().size()
        || (altered.columns().equals(table.columns()) && !columns.renamed().isEmpty())) {
      throw Syntax.invalid(
          "The columns of " + table.name() + " come from its SerDe's schema. Change that instead.");
    }
    boolean cascade = Syntax.has(clause, HiveParser.TOK_CASCADE);
    if (!table.isIceberg()) {
      columns.checkAdded(altered, () -> new TableParts(context, snapshot).shapes(List.of()));
      columns.checkTypes(altered, cascade, reader);
    }
    return List.of(
        new Change.AlterTable(
            table.name(), snapshot.revision(), altered, columns.renamed(), cascade));
  }

  private void setProperties(TableDraft draft) {
    draft.properties.putAll(properties());
    String external = isView() ? null : draft.properties.remove("EXTERNAL");
    if (external != null) {
      draft.kind =
          Boolean.parseBoolean(external) ? Table.Kind.EXTERNAL_TABLE : Table.Kind.MANAGED_TABLE;
    }
  }

  private void unsetProperties(TableDraft draft) {
    for (String key : properties().keySet()) {
      if (draft.properties.remove(key) == null
          && !TableStatements.mayBeMissing(context, Syntax.has(clause, HiveParser.TOK_IFEXISTS))) {
        throw Syntax.invalid(
            "The following property " + key + " does not exist in " + table.name());
      }
    }
  }

  private Storage withoutProperties(Storage old) {
    Map<String, String> kept = new TreeMap<>(old.serdeProperties());
    kept.keySet().removeAll(properties().keySet());
    return new Storage(old.serde(), old.inputFormat(), old.outputFormat(), kept);
  }

  private static void cluster(ASTNode how, TableDraft draft) {
    Buckets old = draft.buckets;
    if (how.getType() == HiveParser.TOK_NOT_CLUSTERED) {
      draft.buckets = null;
    } else if (how.getType() == HiveParser.TOK_NOT_SORTED) {
      draft.buckets = old == null ? null : new Buckets(old.columns(), List.of(), old.count());
    } else if (how.getChildCount() > 1) {
      draft.buckets = Declarations.buckets(how);
    } else if (old != null) {
      draft.buckets = new Buckets(old.columns(), old.sortedBy(), Declarations.bucketCount(how));
    } else {
      throw Syntax.invalid("Table " + draft.name + " is not bucketed");
    }
  }

  private void dropConstraint(TableDraft draft) {
    String name = Names.identifier(Syntax.child(clause, 0));
    if (!draft.constraints.removeIf(constraint -> constraint.name().equals(name))) {
      throw Syntax.invalid(
          "The constraint " + name + " does not exist for the table " + table.name());
    }
  }

  private Map<String, String> properties() {
    return Names.properties(Syntax.child(clause, 0));
  }

  private List<Change> edit(Consumer<TableDraft> edit) {
    Table altered = table.edited(edit);
    if (table.isIceberg() ? !table.storage().equals(altered.storage()) : altered.isIceberg()) {
      throw Syntax.unsupported(
          "changing a table's format to or from Iceberg. Use CREATE TABLE AS SELECT");
    }
    if (!isView()) {
      altered = rules.checked(altered);
      checkFiles(altered);
    }
    boolean needsFolder = altered.kind() == Table.Kind.EXTERNAL_TABLE && altered.location() == null;
    return needsFolder ? rows.toFolder(snapshot, altered) : commit(altered);
  }

  /**
   * Loaded files must pass their check again. A folder is the user's to describe. Partitions keep
   * their format, but the table's properties hold for them too.
   */
  private void checkFiles(Table altered) {
    TableFormat before = TableFormat.of(table);
    TableFormat after = TableFormat.of(altered);
    StoredFiles files = new StoredFiles(context, snapshot);
    if (before.matchesByName() != after.matchesByName() && files.anyWrittenWithOtherColumns()) {
      throw StoredFiles.wouldMisread(
          table, "its columns have changed, and the new format would match them in another way");
    }
    if (!table.partitionColumns().isEmpty() && !table.storage().equals(altered.storage())) {
      return;
    }
    boolean sameClasses =
        before.serde().equals(after.serde())
            && table.storage().inputFormat().equals(altered.storage().inputFormat());
    if (sameClasses && layout(before).equals(layout(after))) {
      return;
    }
    boolean sameKindOfFile = table.storage().inputFormat().equals(altered.storage().inputFormat());
    if ((!sameKindOfFile || (!table.partitionColumns().isEmpty() && !after.isAvro()))
        && files.anyInFolders()) {
      throw StoredFiles.wouldMisread(table, "its folders hold files in the old format");
    }
    checkLoaded(altered, files);
  }

  private void checkLoaded(Table altered, StoredFiles files) {
    for (TableFile file : files.loaded()) {
      try {
        new LoadCheck(context, reader, altered, 0).check(file, "a loaded file");
      } catch (SkepException e) {
        throw e.code() == ErrorCode.BAD_DATA
            ? StoredFiles.wouldMisread(table, e.detail().lines().findFirst().orElse(""))
            : e;
      }
    }
  }

  private static Map<String, String> layout(TableFormat format) {
    Map<String, String> layout = new TreeMap<>(format.settings());
    layout.keySet().removeIf(LAYOUT_PROPERTY.asMatchPredicate().negate());
    return layout;
  }

  private List<Change> commit(Table altered) {
    return List.of(new Change.AlterTable(table.name(), snapshot.revision(), altered, Map.of()));
  }

  private boolean isView() {
    return table.kind() == Table.Kind.VIRTUAL_VIEW;
  }
}
