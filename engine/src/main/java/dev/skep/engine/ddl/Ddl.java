package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Split;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Runs the statements that define databases and tables, and LOAD DATA: all that hold no query. */
public final class Ddl {
  private final StatementContext context;
  private final StatementCode code;
  private final TableReader reader;
  private final TableWriter writer;
  private final BiConsumer<Table, List<Split>> verifier;

  /**
   * @param verifier fails if a table's constraints do not bind, or a row of the splits breaks one
   */
  public Ddl(
      StatementContext context,
      StatementCode code,
      TableReader reader,
      TableWriter writer,
      BiConsumer<Table, List<Split>> verifier) {
    this.context = context;
    this.code = code;
    this.reader = reader;
    this.writer = writer;
    this.verifier = verifier;
  }

  /** Whether {@link #run} takes this statement, if only to refuse it by name. */
  public static boolean handles(ASTNode tree) {
    return planner(tree).isPresent();
  }

  /** Carries the statement out, and hands its changes, if it makes any, to {@code commit}. */
  public void run(ASTNode tree, Consumer<List<Change>> commit) {
    if (tree.getType() != HiveParser.TOK_COMMIT) {
      requireDeveloper(context);
    }
    List<Change> changes =
        planner(tree).orElseThrow(() -> Syntax.unsupported(tree)).apply(this, tree);
    for (Change change : changes) {
      if (change instanceof Change.CreateTable created) {
        verifier.accept(created.table(), List.of());
      } else if (change instanceof Change.AlterTable alter) {
        verifier.accept(alter.altered(), List.of());
      }
    }
    if (!changes.isEmpty()) {
      commit.accept(changes);
    }
  }

  /** The daemon checks the commit, but by then a SerDe that the statement names would have run. */
  public static void requireDeveloper(StatementContext context) {
    if (!context.session().mayRunCode()) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          "user "
              + context.session().user()
              + " needs the role developer to change databases and tables");
    }
  }

  private static Optional<BiFunction<Ddl, ASTNode, List<Change>>> planner(ASTNode tree) {
    return switch (tree.getType()) {
      case HiveParser.TOK_CREATEDATABASE ->
          Optional.of((ddl, t) -> DatabaseStatements.create(ddl.context, t));
      case HiveParser.TOK_DROPDATABASE ->
          Optional.of((ddl, t) -> DatabaseStatements.drop(ddl.context, t));
      case HiveParser.TOK_ALTERDATABASE_PROPERTIES,
          HiveParser.TOK_ALTERDATABASE_OWNER,
          HiveParser.TOK_ALTERDATABASE_LOCATION,
          HiveParser.TOK_ALTERDATABASE_MANAGEDLOCATION ->
          Optional.of((ddl, t) -> DatabaseStatements.alter(ddl.context, t));
      case HiveParser.TOK_CREATETABLE ->
          TableDefinition.query(tree).isPresent()
              ? Optional.empty()
              : Optional.of(Ddl::createTable);
      case HiveParser.TOK_DROPTABLE,
          HiveParser.TOK_DROPVIEW,
          HiveParser.TOK_DROP_MATERIALIZED_VIEW ->
          Optional.of((ddl, t) -> TableStatements.drop(ddl.context, t));
      case HiveParser.TOK_TRUNCATETABLE ->
          Syntax.has(tree, HiveParser.TOK_TABCOLNAME)
              ? Optional.empty()
              : Optional.of((ddl, t) -> TableStatements.truncate(ddl.context, t));
      case HiveParser.TOK_ANALYZE ->
          Optional.of((ddl, t) -> TableStatements.analyze(ddl.context, t));
      case HiveParser.TOK_ALTERTABLE, HiveParser.TOK_ALTERVIEW ->
          Syntax.has(tree, HiveParser.TOK_ALTERVIEW_AS)
              ? Optional.empty()
              : Optional.of(Ddl::alterTable);
      case HiveParser.TOK_MSCK -> Optional.of((ddl, t) -> new Repair(ddl.context, t).changes());
      case HiveParser.TOK_LOAD ->
          Optional.of(
              (ddl, t) ->
                  new LoadData(ddl.context, ddl.reader, ddl.writer, ddl.verifier, t).changes());

      // Every statement has committed by itself.
      case HiveParser.TOK_COMMIT -> Optional.of((_, _) -> List.of());
      case HiveParser.TOK_START_TRANSACTION,
          HiveParser.TOK_ROLLBACK,
          HiveParser.TOK_SET_AUTOCOMMIT,
          HiveParser.TOK_ABORT_TRANSACTIONS,
          HiveParser.TOK_ABORT_COMPACTIONS,
          HiveParser.TOK_SHOW_TRANSACTIONS,
          HiveParser.TOK_SHOW_COMPACTIONS ->
          acid(Syntax.words(tree));
      default -> Optional.empty();
    };
  }

  private static Optional<BiFunction<Ddl, ASTNode, List<Change>>> acid(String statement) {
    return Optional.of(
        (_, _) -> {
          throw Syntax.unsupported(statement + ", since each statement commits by itself");
        });
  }

  private List<Change> createTable(ASTNode tree) {
    TableDefinition definition = TableDefinition.of(tree, context, code, reader);
    return definition.skips() ? List.of() : definition.creation(definition.table(List.of()));
  }

  private List<Change> alterTable(ASTNode tree) {
    return new AlterTable(
            context,
            reader,
            new TableRules(context, code, reader),
            new MovedRows(context, reader, writer, verifier),
            tree)
        .changes();
  }
}
