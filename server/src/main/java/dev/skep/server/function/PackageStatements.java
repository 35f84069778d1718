package dev.skep.server.function;

import dev.skep.model.QualifiedName;
import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.FunctionCatalog.Draft;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.function.CreateFunction.Using;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.resource.TemporaryFunction;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** CREATE FUNCTIONS FROM PACKAGE, and DESCRIBE JAR, which shows what that would find. */
final class PackageStatements implements Grammar {
  private static final List<ResultColumn> CREATED = Command.strings("name", "kind", "class");
  private static final List<ResultColumn> DESCRIBED =
      Command.strings(
          "class", "name", "kind", "signatures", "description", "java", "missing", "problem");

  private final FunctionCatalog catalog;
  private final Fetcher fetcher;
  private final Packages packages;
  private final FunctionChanges changes;

  PackageStatements(
      FunctionCatalog catalog, Fetcher fetcher, Packages packages, FunctionChanges changes) {
    this.catalog = catalog;
    this.fetcher = fetcher;
    this.packages = packages;
    this.changes = changes;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (tokens.accept("CREATE")) {
      boolean replace = tokens.accept("OR", "REPLACE");
      boolean temporary = tokens.accept("TEMPORARY");
      return tokens.accept("FUNCTIONS")
          ? Optional.of(create(tokens, replace, temporary))
          : Optional.empty();
    }
    // Without a string, JAR is the name of a table.
    if (tokens.acceptAny("DESCRIBE", "DESC") && tokens.accept("JAR") && tokens.atString()) {
      List<Using> jars = new ArrayList<>();
      do {
        String path = tokens.string();
        jars.add(
            new Using(
                jars.isEmpty() && path.endsWith(".java") ? Resource.Kind.FILE : Resource.Kind.JAR,
                path));
      } while (tokens.accept(","));
      tokens.expectEnd();
      return Optional.of(command(Role.DEVELOPER, DESCRIBED, call -> describe(call, jars)));
    }
    return Optional.empty();
  }

  private Command create(Tokens tokens, boolean replace, boolean temporary) {
    tokens.expect("FROM", "PACKAGE");
    var statement =
        new CreatePackage(
            tokens.string().strip(),
            FunctionGrammar.using(tokens),
            replace ? IfExists.REPLACE : IfExists.FAIL);
    tokens.expectEnd();
    return temporary
        ? command(Role.DEVELOPER, CREATED, call -> createTemporary(call, statement))
        : command(Role.ADMIN, CREATED, call -> createPermanent(call, statement));
  }

  private Command command(
      Role role, List<ResultColumn> columns, Function<Invocation, List<Row>> body) {
    return Command.query(
        role,
        columns,
        call -> {
          try {
            return body.apply(call);
          } finally {
            fetcher.code(call).sweep(call);
          }
        });
  }

  private List<Row> createTemporary(Invocation call, CreatePackage statement) {
    SessionCode code = fetcher.code(call);
    List<Resource> own = changes.fetch(call, "Package " + statement.name(), statement.using());
    List<Resource> all = Stream.concat(own.stream(), code.jars().stream()).distinct().toList();
    List<Resource> searched = Packages.jars(own).isEmpty() ? all : own;
    Map<TemporaryFunction, FunctionInfo> made = new LinkedHashMap<>();
    for (FunctionInfo info : packages.all(call, statement.name(), searched, all)) {
      String source = code.holder(info.className(), all).orElseThrow().source();
      made.put(new TemporaryFunction(info.name(), info.className(), own, source), info);
    }
    call.commit(() -> code.define(made));
    for (TemporaryFunction function : made.keySet()) {
      call.session().macros().remove(function.name());
      changes.record(call, "create-temporary-function", function.definition(code.jars()));
    }
    return made.values().stream().map(PackageStatements::created).toList();
  }

  private List<Row> createPermanent(Invocation call, CreatePackage statement) {
    SessionCode code = fetcher.code(call);
    List<Resource> own = changes.fetch(call, "Package " + statement.name(), statement.using());
    List<Resource> all = new ArrayList<>(own);
    if (Packages.jars(own).isEmpty()) {
      all.addAll(code.jars());
    }
    Map<QualifiedName, Draft> drafts = new LinkedHashMap<>();
    for (FunctionInfo info : packages.all(call, statement.name(), all, all)) {
      QualifiedName name = new QualifiedName(call.session().database(), info.name());
      changes.warnIfHidden(call, name);
      drafts.put(
          name,
          new Draft(
              info.named(name.toString()),
              FunctionChanges.withJars(own, info.className(), code),
              resource -> code.file(resource.sha256()),
              call.session().user().name()));
    }
    call.commit(
        () ->
            catalog
                .createAll(drafts, statement.ifExists())
                .forEach(version -> changes.recordCreation(call, version)));
    return drafts.values().stream().map(draft -> created(draft.info())).toList();
  }

  private static Row created(FunctionInfo info) {
    return Row.of(info.name(), info.kind(), info.className());
  }

  /** Looks into the first jar. The others, and the session's, supply what it needs. */
  private List<Row> describe(Invocation call, List<Using> jars) {
    List<Resource> own = packages.compileFirst(call, changes.fetch(call, "DESCRIBE JAR", jars));
    List<Resource> all =
        Stream.concat(own.stream(), fetcher.code(call).jars().stream()).distinct().toList();
    List<Row> rows = new ArrayList<>();
    for (FunctionClass type : packages.survey(call, Packages.ROOT, List.of(own.getFirst()), all)) {
      String missing = String.join(", ", type.missing());
      if (type.problem() != null) {
        rows.add(Row.of(type.name(), "", "", "", "", type.javaVersion(), missing, type.problem()));
      }
      for (FunctionInfo info : type.functions()) {
        rows.add(
            Row.of(
                type.name(),
                info.name(),
                info.kind(),
                DetailRows.signatures(info),
                info.description().replace("_FUNC_", info.name()),
                type.javaVersion(),
                missing,
                ""));
      }
    }
    return rows;
  }
}
