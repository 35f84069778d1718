package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.load.LikeFile;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.engine.table.TableReader;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.TableDraft;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** What a CREATE TABLE statement declares. */
public final class TableDefinition {
  /** The properties that LIKE copies: those that a SerDe reads. */
  private static final Pattern SERDE_PROPERTY =
      Pattern.compile(
          "(avro\\.schema|serialization|input\\.regex|timestamp\\.formats).*|.*\\.delim|.*Char|parquet\\.compression");

  private static final Pattern VOID = Pattern.compile("(^|[<,:])void($|[>,])");

  private final ASTNode tree;
  private final StatementContext context;
  private final TableRules rules;
  private final QualifiedName name;
  private final @Nullable TableSnapshot existing;

  private TableDefinition(ASTNode tree, StatementContext context, TableRules rules) {
    this.tree = tree;
    this.context = context;
    this.rules = rules;
    this.name = Names.table(Syntax.child(tree, 0), context.session());
    Names.checkNew(name.name());
    TableLookup.database(context, name.database());
    boolean temporary = Syntax.has(tree, HiveParser.KW_TEMPORARY);
    this.existing =
        context
            .ask(new Request.GetTable(name, temporary))
            .filter(found -> found.table().temporary() == temporary || ifNotExists())
            .orElse(null);
  }

  /** Reads a TOK_CREATETABLE, and fails if its name is taken and it does not say IF NOT EXISTS. */
  public static TableDefinition of(
      ASTNode tree, StatementContext context, StatementCode code, TableReader reader) {
    Ddl.requireDeveloper(context);
    var definition = new TableDefinition(tree, context, new TableRules(context, code, reader));
    if (definition.skips() && !definition.ifNotExists()) {
      throw new SkepException(
          ErrorCode.ALREADY_EXISTS, "Table " + definition.name + " already exists");
    }
    return definition;
  }

  /** The tree after AS, if there is one. */
  public Optional<ASTNode> query() {
    return query(tree);
  }

  static Optional<ASTNode> query(ASTNode tree) {
    return Syntax.optional(tree, HiveParser.TOK_QUERY);
  }

  public boolean ifNotExists() {
    return Syntax.has(tree, HiveParser.TOK_IFNOTEXISTS);
  }

  /** Whether the table exists, so that there is nothing to do. */
  public boolean skips() {
    return existing != null && !Syntax.has(tree, HiveParser.TOK_ORREPLACE);
  }

  /** The changes that create the table, after OR REPLACE has dropped its namesake. */
  public List<Change> creation(Table table) {
    Change create = new Change.CreateTable(table, ifNotExists() && query().isEmpty(), false);
    if (existing == null) {
      return List.of(create);
    }
    TableLookup.requireTable(existing.table(), "CREATE OR REPLACE TABLE");
    if (TableLookup.database(context, name.database()).onlyExternal()) {
      throw Syntax.unsupported(
          "CREATE OR REPLACE TABLE in a catalog that cannot do it in one step. Drop the table first");
    }
    return List.of(new Change.DropTable(name, existing.revision()), create);
  }

  /**
   * The table to create. Its partition columns may come from anywhere among the query's, so match
   * the two by name.
   *
   * @param queryColumns the columns of {@link #query}; empty if there is none
   */
  public Table table(List<TableColumn> queryColumns) {
    for (TableColumn column : queryColumns) {
      if (VOID.matcher(column.type().name()).find()) {
        throw new SkepException(
            ErrorCode.VOID_COLUMN,
            "CREATE-TABLE-AS-SELECT creates a VOID type, please use CAST to specify the type, near field: "
                + column.name());
      }
    }
    boolean external = Syntax.has(tree, HiveParser.KW_EXTERNAL);
    Table blank =
        new Table(
            name,
            external ? Table.Kind.EXTERNAL_TABLE : Table.Kind.MANAGED_TABLE,
            Syntax.has(tree, HiveParser.KW_TEMPORARY),
            queryColumns,
            List.of(),
            defaultStorage(external),
            Map.of(),
            null,
            null);
    Table declared =
        blank.edited(
            draft -> {
              Syntax.childrenFrom(tree, 1).forEach(clause -> read(clause, draft));
              if (Boolean.parseBoolean(draft.properties.remove("EXTERNAL"))) {
                draft.kind = Table.Kind.EXTERNAL_TABLE;
              }
              if (IcebergClauses.creates(tree)) {
                IcebergClauses.create(tree, draft, context);
              } else {
                draft.storage = StorageClauses.of(tree, draft.storage, context.conf());
              }
            });
    return rules.checked(
        declared.edited(
            draft -> {
              Syntax.optional(tree, HiveParser.TOK_LIKEFILE)
                  .ifPresent(clause -> likeFile(clause, declared, draft));
              addDefaultProperties(draft);
              place(draft);
            }));
  }

  private void likeFile(ASTNode clause, Table declared, TableDraft draft) {
    if (clause.getChildCount() < 2) {
      throw Syntax.invalid("LIKE FILE needs a format and a path, as in LIKE FILE CSV 'people.csv'");
    }
    var source =
        new LoadSources(context, new FileSystems(context))
            .find(Names.string(Syntax.child(clause, 1)), false)
            .getFirst();
    new LikeFile(context, rules.reader(), TableFile.toLoad(source.uri(), source.size()))
        .apply(Names.identifier(Syntax.child(clause, 0)), declared, draft);
    draft.storage = StorageClauses.of(tree, draft.storage, context.conf());
    // A file may hold the partition columns too.
    List<String> partitions = declared.partitionColumns().stream().map(TableColumn::name).toList();
    draft.columns =
        draft.columns.stream().filter(column -> !partitions.contains(column.name())).toList();
  }

  private void read(ASTNode clause, TableDraft draft) {
    switch (clause.getType()) {
      case HiveParser.KW_EXTERNAL,
          HiveParser.KW_TEMPORARY,
          HiveParser.KW_MANAGED,
          HiveParser.TOK_IFNOTEXISTS,
          HiveParser.TOK_ORREPLACE,
          HiveParser.TOK_QUERY,
          HiveParser.TOK_TABLEROWFORMAT,
          HiveParser.TOK_TABLESERIALIZER,
          HiveParser.TOK_FILEFORMAT_GENERIC,
          HiveParser.TOK_TABLEFILEFORMAT,
          HiveParser.TOK_STORAGEHANDLER -> {
        // Read elsewhere.
      }
      case HiveParser.KW_TRANSACTIONAL -> draft.properties.put("transactional", "true");
      case HiveParser.TOK_LIKETABLE ->
          like(TableLookup.tableOrView(context, Syntax.child(clause, 0)).table(), draft);
      case HiveParser.TOK_TABCOLLIST -> draft.columns = declaredColumns(clause, draft);
      case HiveParser.TOK_TABLEPARTCOLS -> draft.partitionColumns = declaredColumns(clause, draft);
      case HiveParser.TOK_TABLEPARTCOLNAMES ->
          Names.identifiers(clause).forEach(column -> partitionBy(column, draft));
      case HiveParser.TOK_TABLECOMMENT ->
          draft.properties.put(Table.COMMENT, Names.string(Syntax.child(clause, 0)));
      case HiveParser.TOK_TABLEPROPERTIES -> draft.properties.putAll(Names.properties(clause));
      case HiveParser.TOK_TABLELOCATION ->
          draft.location = TableLookup.location(context, Syntax.child(clause, 0));
      case HiveParser.TOK_ALTERTABLE_BUCKETS -> draft.buckets = Declarations.buckets(clause);
      case HiveParser.TOK_TABLESKEWED ->
          context.warn("SKEWED BY only tunes Hive's joins, and is not recorded.");
      case HiveParser.TOK_LIKEFILE -> {
        // Read last, since the other clauses say how.
      }
      case HiveParser.TOK_TABLEPARTCOLSBYSPEC -> {
        if (!IcebergClauses.creates(tree)) {
          throw Syntax.unsupported("PARTITIONED BY SPEC without STORED BY ICEBERG");
        }
      }
      default -> throw Syntax.unsupported(clause);
    }
  }

  private List<TableColumn> declaredColumns(ASTNode list, TableDraft draft) {
    if (query().isPresent()) {
      throw Syntax.invalid(
          "CREATE TABLE AS SELECT takes its columns from the query, and cannot list them with types");
    }
    draft.constraints.addAll(Declarations.constraints(context, list, List.of()));
    return TypeTrees.columns(list);
  }

  private static void partitionBy(String name, TableDraft draft) {
    TableColumn column =
        draft.columns.stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    Syntax.invalid(
                        "Partition column " + name + " needs a type, or a query that gives it"));
    draft.columns.remove(column);
    draft.partitionColumns.add(column);
  }

  private void like(Table model, TableDraft draft) {
    draft.columns = model.columns();
    if (model.kind() != Table.Kind.VIRTUAL_VIEW) {
      draft.partitionColumns = model.partitionColumns();
      draft.storage =
          model.isIceberg() && !IcebergClauses.creates(tree)
              ? StorageClauses.named("parquet", context.conf())
              : model.storage();
      draft.buckets = model.buckets();
      draft.properties.putAll(model.properties());
      Collection<String> listed =
          context.conf().getTrimmedStringCollection(ConfVars.DDL_CTL_PARAMETERS_WHITELIST.varname);
      draft
          .properties
          .keySet()
          .removeIf(key -> !listed.contains(key) && !SERDE_PROPERTY.matcher(key).matches());
    }
  }

  private void addDefaultProperties(TableDraft draft) {
    for (String pair : context.conf().getTrimmedStrings(ConfVars.NEW_TABLE_DEFAULT_PARA.varname)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        draft.properties.putIfAbsent(parts[0], parts[1]);
      }
    }
    if (draft.kind == Table.Kind.EXTERNAL_TABLE
        && context.conf().getBoolVar(ConfVars.HIVE_EXTERNALTABLE_PURGE_DEFAULT)) {
      draft.properties.putIfAbsent("external.table.purge", "true");
    }
  }

  private Storage defaultStorage(boolean external) {
    String managed = context.conf().get("hive.default.fileformat.managed", "none");
    return StorageClauses.named(
        external || managed.equalsIgnoreCase("none")
            ? context.conf().get("hive.default.fileformat", "TextFile")
            : managed,
        context.conf());
  }

  /** Gives an external table a folder if it names none. A query's rows must not join older ones. */
  private void place(TableDraft draft) {
    if (!draft.temporary
        && draft.kind == Table.Kind.MANAGED_TABLE
        && TableLookup.database(context, name.database()).onlyExternal()) {
      // As Hive 4 translates it.
      draft.kind = Table.Kind.EXTERNAL_TABLE;
      draft.properties.putIfAbsent("external.table.purge", "TRUE");
    }
    if (draft.location == null
        && draft.kind == Table.Kind.EXTERNAL_TABLE
        && !"".equals(TableLookup.database(context, name.database()).location())) {

      // In Hive these tables start empty, because their namesakes' files were deleted.
      boolean startsEmpty = query().isPresent() || draft.temporary || draft.toTable().ownsFiles();
      draft.location = freeFolder(context, name, startsEmpty);
    } else if (draft.location != null && query().isPresent() && DbtFolders.isInterim(name.name())) {
      draft.location = DbtFolders.place(context, draft.location);
    } else if (draft.location != null
        && query().isPresent()
        && holdsFiles(draft.location)
        && !replacesFolder(draft.location)) {
      throw Syntax.invalid(
          "CREATE-TABLE-AS-SELECT cannot create table with location to a non-empty directory: "
              + draft.location);
    }
  }

  /** The folder for an external table that names none. */
  static String freeFolder(StatementContext context, QualifiedName name, boolean empty) {
    String usual =
        TableLookup.database(context, name.database()).location()
            + "/"
            + PartitionNames.escape(name.name());
    return context.ask(new Request.FreeFolder(usual, empty)).orElseThrow();
  }

  private boolean replacesFolder(String folder) {
    return existing != null
        && existing.table().ownsFiles()
        && folder.equals(existing.table().location());
  }

  private boolean holdsFiles(String folder) {
    return new FileSystems(context).holdsData(folder);
  }
}
