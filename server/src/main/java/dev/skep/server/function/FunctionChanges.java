package dev.skep.server.function;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.FunctionCatalog.Draft;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.registry.FunctionVersion;
import dev.skep.server.auth.Audit;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.resource.TemporaryFunction;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.worker.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Creates and drops functions. A class is checked in a worker before anything changes. */
public final class FunctionChanges {
  private final FunctionCatalog catalog;
  private final AttachedFunctions attached;
  private final Fetcher fetcher;
  private final Workers workers;
  private final Audit audit;

  FunctionChanges(
      FunctionCatalog catalog,
      AttachedFunctions attached,
      Fetcher fetcher,
      Workers workers,
      Audit audit) {
    this.catalog = catalog;
    this.attached = attached;
    this.fetcher = fetcher;
    this.workers = workers;
    this.audit = audit;
  }

  void createTemporary(Invocation call, CreateFunction statement) {
    String name = statement.name().name();
    SessionCode code = fetcher.code(call);
    if (statement.ifExists() == IfExists.KEEP && code.function(name).isPresent()) {
      return;
    }
    try {
      FunctionCode own = prepare(call, statement, code.jars());
      Optional<Resource> holder =
          code.holder(own.className(), own.files())
              .or(() -> code.holder(own.className(), code.jars()));
      TemporaryFunction function =
          new TemporaryFunction(
              name,
              own.className(),
              own.files(),
              holder.map(Resource::source).orElse(null),
              List.of(),
              own.routine());
      FunctionDefinition definition = function.definition(code.jars());
      FunctionInfo info = workers.inspect(call, definition);
      call.commit(() -> code.define(function, info));
      call.session().macros().remove(name);
      record(call, "create-temporary-function", definition);
    } finally {
      code.sweep(call);
    }
  }

  void create(Invocation call, CreateFunction statement) {
    QualifiedName name = statement.name().in(call.session().database());
    // An attached catalog records only a class and its files.
    AttachedCatalog holder =
        statement.routine() == null ? attached.holder(name).orElse(null) : null;
    if (!(holder == null
        ? catalog.wouldCreate(name, statement.ifExists())
        : AttachedFunctions.wouldCreate(holder, name, statement.ifExists()))) {
      return;
    }
    SessionCode code = fetcher.code(call);
    try {
      FunctionCode own = prepare(call, statement, List.of());
      List<Resource> resources = withJars(own.files(), own.className(), code);
      // Inspected as the session's own, so that a class that is refused leaves no shared state.
      var definition =
          new FunctionDefinition(
              name.toString(), 0, own.className(), resources, List.of(), own.routine());
      FunctionInfo info = workers.inspect(call, definition);
      warnIfHidden(call, name);
      if (holder != null) {
        call.commit(() -> AttachedFunctions.put(holder, call, name, definition));
        record(call, "create-function", definition);
        return;
      }
      Draft draft =
          new Draft(
              info,
              resources,
              r -> code.file(r.sha256()),
              call.session().user().name(),
              List.of(),
              own.routine());
      call.commit(
          () ->
              catalog
                  .create(name, draft, statement.ifExists())
                  .ifPresent(made -> recordCreation(call, made)));
    } finally {
      code.sweep(call);
    }
  }

  private FunctionCode prepare(
      Invocation call, CreateFunction statement, List<Resource> otherJars) {
    List<Resource> files = fetch(call, "Function " + statement.name(), statement.using());
    return new FunctionCode(statement.className(), files, statement.routine())
        .compiled(call, workers, fetcher.code(call), otherJars);
  }

  void rollBack(Invocation call, Name name, OptionalInt target) {
    QualifiedName qualified = name.in(call.session().database());
    Database.refuseBuiltins(qualified.database());
    List<FunctionVersion> versions = catalog.versions(qualified);
    for (FunctionVersion old : versions) {
      // What a body in SQL calls may since have come to call this function.
      if (old.number() == target.orElse(versions.size() - 1)
          && old.routine() instanceof Routine routine
          && routine.language() == Routine.Language.SQL) {
        workers.inspect(call, old.definition());
      }
    }
    String user = call.session().user().name();
    call.commit(
        () ->
            record(
                call, "rollback-function", catalog.rollBack(qualified, target, user).definition()));
  }

  void dropTemporary(Invocation call, Name name, boolean ifExists) {
    SessionCode code = fetcher.code(call);
    if (code.drop(name.name())) {
      code.sweep(call);
      audit.record(call.session().user().name(), "drop-temporary-function", name.name());
    } else {
      refuseIfMissingMatters(call, name, ifExists);
    }
  }

  void drop(Invocation call, Name name, boolean ifExists) {
    QualifiedName qualified = name.in(call.session().database());
    Database.refuseBuiltins(qualified.database());
    if (catalog.current(qualified).isPresent()) {
      call.commit(() -> catalog.drop(qualified));
      audit.record(call.session().user().name(), "drop-function", qualified.toString());
      catalog.collect();
    } else if (attached.holder(qualified).orElse(null) instanceof AttachedCatalog holder
        && holder.function(qualified).orElse(null) instanceof AttachedCatalog.Function function) {
      call.commit(() -> holder.drop(function));
      audit.record(call.session().user().name(), "drop-function", qualified.toString());
    } else if (!ifExists && fetcher.code(call).function(name.toString()).isPresent()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Function %s does not exist, and %s is temporary. Use DROP TEMPORARY FUNCTION."
              .formatted(qualified, name));
    } else {
      refuseIfMissingMatters(call, name, ifExists);
    }
  }

  private void refuseIfMissingMatters(Invocation call, Name name, boolean ifExists) {
    if (ifExists) {
      return;
    }
    if (isBuiltin(name.toString()) || isBuiltin(Database.BUILTINS + "." + name)) {
      throw new SkepException(ErrorCode.BUILTIN_FUNCTION, "Cannot drop native function " + name);
    }
    if (!call.session().settings().flag("hive.exec.drop.ignorenonexistent", true)) {
      throw FunctionCatalog.notFound(name.toString());
    }
  }

  List<Resource> fetch(Invocation call, String subject, List<CreateFunction.Using> clause) {
    Map<String, Resource> byName = new LinkedHashMap<>();
    for (CreateFunction.Using using : clause) {
      for (Resource resource : fetcher.fetch(call, using.kind(), using.source())) {
        Resource other = byName.putIfAbsent(resource.name(), resource);
        if (other != null && !other.equals(resource)) {
          throw new SkepException(
              ErrorCode.INVALID_OPERATION,
              "%s cannot have two files named %s: %s and %s"
                  .formatted(subject, resource.name(), other.source(), resource.source()));
        }
      }
    }
    return List.copyOf(byName.values());
  }

  /** A function that names no jar takes the session's, if its class is in one. That comes first. */
  static List<Resource> withJars(List<Resource> own, String className, SessionCode code) {
    List<Resource> all = new ArrayList<>(own);
    if (own.stream().noneMatch(resource -> resource.kind() == Resource.Kind.JAR)) {
      all.addAll(code.jars());
    }
    Optional<Resource> holder = code.holder(className, all);
    if (holder.isEmpty()) {
      return own;
    }
    all.remove(holder.get());
    all.addFirst(holder.get());
    return all;
  }

  /** Only Hive's built-ins come before a permanent function. */
  void warnIfHidden(Invocation call, QualifiedName name) {
    if (isBuiltin(name.name())) {
      call.warn(
          "%s is also a built-in function, which comes first. Call this one as %s."
              .formatted(name.name(), name));
    }
  }

  private boolean isBuiltin(String name) {
    return workers.builtins().stream().anyMatch(builtin -> builtin.name().equals(name));
  }

  void recordCreation(Invocation call, FunctionVersion made) {
    record(call, made.number() == 1 ? "create-function" : "replace-function", made.definition());
  }

  void record(Invocation call, String action, FunctionDefinition function) {
    String version = function.version() == 0 ? "" : " version " + function.version();
    String files =
        function.resources().stream()
            .map(resource -> " " + resource.source() + " " + resource.sha256())
            .collect(Collectors.joining(","));
    audit.record(
        call.session().user().name(),
        action,
        function.name() + version + " " + function.className() + files);
  }
}
