package dev.skep.engine;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.Survey;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.loader.UserCode;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.statement.Statement;
import dev.skep.engine.statement.Workspace;
import dev.skep.engine.syntax.SparkSql;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.wire.Message;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Uris;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** The entry points of a worker's engine, and what it keeps from one statement to the next. */
public final class Engine {
  private static final int MAX_PATHS = 64;

  private final Builtins builtins = new Builtins();
  private final UserCode userCode =
      new UserCode(Path.of(System.getProperty("java.io.tmpdir"), "code"));
  private final DuckDb database = DuckDb.open();
  private final SparkModule spark = new SparkModule();

  public void warmUp() {
    builtins.warmUp();
  }

  public void execute(String sql, StatementContext context, ResultSink sink) {
    Syntax syntax = parse(sql, context);
    Workspace workspace = workspace(context, sink::progress);
    var profile = new ProfileReports(workspace.functions(), sink, database.timer());
    SkepException outcome = null;
    try {
      Statement.of(syntax, workspace).run(sink);
    } catch (SkepException failure) {
      outcome = failure;
      throw failure;
    } finally {
      profile.finish(outcome);
    }
  }

  /** The columns of a statement's result, without running it. */
  public List<ResultColumn> describe(String sql, StatementContext context) {
    return Statement.of(parse(sql, context), workspace(context, _ -> {})).describe();
  }

  /** A table's data columns, as its SerDe gives them now. */
  public List<TableColumn> columns(Table table, StatementContext context) {
    return workspace(context, _ -> {}).reader().columns(table);
  }

  /** Also makes sure that this worker reaches the files that a function or a script is told of. */
  private static Syntax parse(String sql, StatementContext context) {
    Syntax syntax = SparkSql.parse(sql, context.conf());
    Stream<Syntax> macros =
        context.session().macros().values().stream()
            .filter(macro -> macro.contains("/"))
            .map(macro -> Syntax.parse(macro, context.conf()));
    List<String> paths =
        Stream.concat(Stream.of(syntax), macros)
            .flatMap(Syntax::strings)
            .flatMap(Uris::pathsIn)
            .limit(MAX_PATHS)
            .toList();
    if (!paths.isEmpty()) {
      context.ask(new Request.Reach(paths));
    }
    return syntax;
  }

  private Workspace workspace(StatementContext context, DoubleConsumer progress) {
    Workspace workspace =
        new Workspace(context, userCode.open(context), builtins, database, progress);
    if (context.session().runsOnSpark()) {
      workspace.runPlansOn(() -> spark.runner(workspace, progress));
    }
    return workspace;
  }

  /** Loads, initializes and checks a function's class. */
  public FunctionInfo inspect(FunctionDefinition function, StatementContext context) {
    if (function.routine() instanceof Routine routine
        && routine.language() == Routine.Language.SQL) {
      Workspace workspace = workspace(context, _ -> {});
      workspace.binder().check((SqlFunction) workspace.functions().load(function));
      return workspace.functions().inspect(function);
    }
    return new Functions(builtins, context, userCode.open(context)).inspect(function);
  }

  public Message.Compiled compile(String java, List<Resource> resources, StatementContext context) {
    return userCode.open(context).compile(java, resources);
  }

  /** Whether a process other than a warm interpreter has outlived the last statement. */
  public boolean hasStrayProcess() {
    return userCode.hasStrayProcess();
  }

  /** Finds and checks the functions among these classes. */
  public List<FunctionClass> survey(
      List<String> classNames, List<Resource> resources, StatementContext context) {
    StatementCode code = userCode.open(context);
    return new Survey(new Functions(builtins, context, code), code, resources).among(classNames);
  }

  public List<FunctionInfo> builtins() {
    return builtins.list();
  }

  public void releaseSession(String sessionId) {
    userCode.releaseSession(sessionId);
  }

  /** Whether this worker drives a Spark application, whose threads come and go. */
  public boolean drivesSpark() {
    return spark.isLoaded();
  }

  /** Why its Spark application must not run another statement, if so. */
  public Optional<String> sparkLeftovers() {
    return spark.leftovers();
  }

  /** False once DuckDB refuses every query, as it does after a fatal error. */
  public boolean isUsable() {
    return database.isUsable();
  }

  public int closedLoaders() {
    return userCode.closedLoaders();
  }
}
