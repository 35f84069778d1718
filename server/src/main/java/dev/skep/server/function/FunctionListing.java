package dev.skep.server.function;

import dev.skep.model.Database;
import dev.skep.model.QualifiedName;
import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.FunctionVersion;
import dev.skep.registry.LastChange;
import dev.skep.registry.table.Databases;
import dev.skep.server.config.Home;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.NamePattern;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.table.Rights;
import dev.skep.server.worker.Workers;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and describes the functions that a session can call. */
public final class FunctionListing {
  static final List<ResultColumn> VERSION_COLUMNS =
      List.of(
          new ResultColumn("version", "int"),
          new ResultColumn("class", "string"),
          new ResultColumn("files", "string"),
          new ResultColumn("sha256", "string"),
          new ResultColumn("created_by", "string"),
          new ResultColumn("created_at", "string"));

  private static final String MACRO_CLASS = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFMacro";

  private final FunctionCatalog catalog;
  private final AddedBuiltins added;
  private final AttachedFunctions attached;
  private final Workers workers;
  private final Home home;

  FunctionListing(
      FunctionCatalog catalog,
      AddedBuiltins added,
      AttachedFunctions attached,
      Workers workers,
      Home home) {
    this.catalog = catalog;
    this.added = added;
    this.attached = attached;
    this.workers = workers;
    this.home = home;
  }

  /**
   * Built-in, temporary and permanent functions, by name. A permanent one is {@code db.name}, and
   * so is a built-in that it hides.
   */
  public List<FunctionInfo> all(Session session) {
    Map<String, FunctionInfo> byName = new TreeMap<>();
    permanent(session).forEach(info -> byName.put(info.name(), info));
    for (FunctionInfo info : builtins()) {
      boolean hidden =
          !isHives(info) && byName.containsKey(session.database() + "." + info.bareName());
      String name = hidden ? info.name() : info.bareName();
      byName.put(name, info.named(name));
    }
    session.macros().keySet().forEach(name -> byName.put(name, macro(name)));
    SessionCode.of(session, home).functions().forEach(info -> byName.put(info.name(), info));
    return List.copyOf(byName.values());
  }

  List<String> names(Invocation call, String pattern) {
    return all(call.session()).stream()
        .map(FunctionInfo::name)
        .filter(NamePattern.like(pattern))
        .toList();
  }

  List<Row> details(Invocation call, String pattern) {
    Session session = call.session();
    Set<String> temporary = new HashSet<>(session.macros().keySet());
    SessionCode.of(session, home).functions().forEach(info -> temporary.add(info.name()));
    Predicate<String> matches = NamePattern.like(pattern);
    List<FunctionInfo> all = all(session);
    Map<String, LastChange> changes = catalog.lastChanges();
    return all.stream()
        .filter(info -> matches.test(info.name()))
        .map(info -> DetailRows.of(info, temporary.contains(info.name()), changes.get(info.name())))
        .toList();
  }

  /** A database's aggregates, or else its other functions. */
  List<Row> overloads(Invocation call, @Nullable String named, boolean aggregates, String pattern) {
    String database = Objects.requireNonNullElse(named, call.session().database());
    boolean builtin = Database.isBuiltins(database);
    if (!builtin && !attached.catalogs().exists(database)) {
      throw Databases.notFound(database);
    }
    // Impala's wildcard is the star.
    Predicate<String> matches = NamePattern.like(pattern.replace('*', '%'));
    return (builtin ? builtins() : permanent(call.session()))
        .stream()
            .filter(info -> builtin || info.name().startsWith(database + "."))
            .filter(info -> (info.kind() == FunctionInfo.Kind.AGGREGATE) == aggregates)
            .filter(
                info ->
                    matches.test(info.bareName()) || matches.test(database + "." + info.bareName()))
            .sorted(Comparator.comparing(FunctionInfo::bareName))
            .flatMap(info -> OverloadRows.of(info, builtin))
            .toList();
  }

  /** Finds the name as a query would. */
  List<String> describe(Invocation call, String name, boolean extended) {
    Session session = call.session();
    Optional<FunctionDefinition> temporary = SessionCode.of(session, home).function(name);
    if (temporary.isPresent()) {
      // Its jar may have been rebuilt since it was created.
      FunctionInfo info = workers.inspect(call, temporary.get());
      return new Description(info, "TEMPORARY", List.of(), List.of()).lines(name, extended);
    }
    if (session.macros().containsKey(name)) {
      return new Description(macro(name), "TEMPORARY", List.of(), List.of()).lines(name, extended);
    }
    return shared(session, name)
        .or(
            () ->
                attached
                    .definition(call, qualified(session, name))
                    .map(
                        found ->
                            new Description(
                                workers.inspect(call, found),
                                "PERSISTENT",
                                List.of(),
                                found.resources())))
        .map(description -> description.lines(name, extended))
        .orElse(List.of("Function '" + name + "' does not exist."));
  }

  List<Row> versions(Invocation call, Name name) {
    rights(call.session()).requireCall(name.in(call.session().database()));
    List<FunctionVersion> versions = catalog.versions(name.in(call.session().database()));
    if (versions.isEmpty()) {
      throw FunctionCatalog.notFound(name.toString());
    }
    return versions.stream()
        .map(
            version ->
                Row.of(
                    version.number(),
                    version.info().className(),
                    join(version.resources(), Resource::name),
                    join(version.resources(), Resource::sha256),
                    version.createdBy(),
                    version.createdAt().truncatedTo(ChronoUnit.SECONDS)))
        .toList();
  }

  /** A statement that would create the function as it is now. */
  String statement(Invocation call, Name name) {
    if (call.session().macros().get(name.toString()) instanceof String macro) {
      return macro;
    }
    SessionCode code = SessionCode.of(call.session(), home);
    // Only a function that is a class may have that in one of the session's jars.
    Optional<FunctionDefinition> temporary =
        code.temporary(name.toString())
            .map(
                function ->
                    function.definition(function.routine() == null ? code.jars() : List.of()));
    if (temporary.isPresent()) {
      return statement("TEMPORARY ", "`" + name + "`", temporary.get());
    }
    QualifiedName qualified = name.in(call.session().database());
    rights(call.session()).requireCall(qualified);
    FunctionDefinition function =
        catalog
            .find(qualified)
            .map(FunctionVersion::definition)
            .or(() -> attached.definition(call, qualified))
            .orElseThrow(() -> FunctionCatalog.notFound(name.toString()));
    return statement(
        "",
        "`%s`.`%s`"
            .formatted(qualified.database(), FunctionDefinition.unversioned(qualified.name())),
        function);
  }

  private static String statement(String scope, String quotedName, FunctionDefinition function) {
    if (function.routine() instanceof Routine routine) {
      return "CREATE %s%sFUNCTION %s%s"
          .formatted(
              scope,
              routine.kind() == FunctionInfo.Kind.AGGREGATE ? "AGGREGATE " : "",
              quotedName,
              RoutineSyntax.write(routine, using(function)));
    }
    return function.overloads().isEmpty()
        ? "CREATE %sFUNCTION %s AS %s%s"
            .formatted(scope, quotedName, Parameters.quote(function.className()), using(function))
        : ImpalaSyntax.statements(scope, quotedName, function.overloads());
  }

  private static QualifiedName qualified(Session session, String name) {
    int dot = name.indexOf('.');
    return new QualifiedName(
        dot < 0 ? session.database() : name.substring(0, dot), name.substring(dot + 1));
  }

  /** A built-in or permanent function. */
  private Optional<Description> shared(Session session, String name) {
    int dot = name.indexOf('.');
    String bare = name.substring(dot + 1);
    if (dot >= 0) {
      String database = name.substring(0, dot);
      return Database.isBuiltins(database) ? builtin(bare) : permanent(session, database, bare);
    }
    Optional<Description> builtin = builtin(bare);
    return builtin
        .filter(found -> isHives(found.info()))
        .or(() -> permanent(session, session.database(), bare))
        .or(() -> builtin);
  }

  private Optional<Description> builtin(String name) {
    List<FunctionInfo> builtins = builtins();
    return builtins.stream()
        .filter(info -> info.bareName().equals(name))
        .findFirst()
        .map(
            info ->
                new Description(
                    info,
                    "BUILTIN",
                    isHives(info) ? synonyms(info, builtins) : List.of(),
                    List.of()));
  }

  private Optional<Description> permanent(Session session, String database, String name) {
    return catalog
        .find(new QualifiedName(database, name))
        .filter(_ -> rights(session).mayCall(database + "." + name))
        .map(
            version ->
                new Description(version.info(), "PERSISTENT", List.of(), version.resources()));
  }

  private List<FunctionInfo> permanent(Session session) {
    Rights rights = rights(session);
    return Stream.concat(catalog.list().stream(), attached.list().stream())
        .filter(info -> rights.mayCall(info.name()))
        .toList();
  }

  private Rights rights(Session session) {
    return attached.catalogs().rights(session.user());
  }

  private List<FunctionInfo> builtins() {
    return Stream.concat(workers.builtins().stream(), added.list().stream()).toList();
  }

  private static boolean isHives(FunctionInfo builtin) {
    return builtin.name().equals(builtin.bareName());
  }

  private static List<String> synonyms(FunctionInfo function, List<FunctionInfo> builtins) {
    return builtins.stream()
        .filter(other -> isHives(other) && other.className().equals(function.className()))
        .map(FunctionInfo::name)
        .filter(other -> !other.equals(function.name()))
        .sorted()
        .toList();
  }

  private static FunctionInfo macro(String name) {
    return new FunctionInfo(name, FunctionInfo.Kind.SCALAR, MACRO_CLASS, "", "", List.of());
  }

  private static String using(FunctionDefinition function) {
    List<Resource> named =
        function.resources().stream()
            .filter(r -> !r.source().equals(SessionCode.COMPILED))
            .toList();
    return named.isEmpty()
        ? ""
        : " USING " + join(named, r -> r.kind() + " " + Parameters.quote(r.source()));
  }

  private static String join(List<Resource> resources, Function<Resource, String> text) {
    return resources.stream().map(text).collect(Collectors.joining(", "));
  }
}
