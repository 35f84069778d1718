package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.FunctionCatalog.Draft;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.registry.FunctionVersion;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.resource.TemporaryFunction;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import dev.skep.server.worker.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds and drops the signatures of functions in Impala's form. Each change to a permanent function
 * is a new version, with all of its signatures.
 */
record OverloadChanges(
    FunctionCatalog catalog, Fetcher fetcher, Workers workers, FunctionChanges changes) {

  /** A function's signatures, and their files. A class's function counts as having neither. */
  private record Family(List<Overload> overloads, List<Resource> files) {
    static final Family NONE = new Family(List.of(), List.of());

    static Family of(List<Overload> overloads, List<Resource> files) {
      return overloads.isEmpty() ? NONE : new Family(overloads, files);
    }

    boolean has(String parameters) {
      return overloads.stream().anyMatch(each -> each.parameterList().equals(parameters));
    }

    Family without(String parameters) {
      List<Overload> kept =
          overloads.stream().filter(each -> !each.parameterList().equals(parameters)).toList();
      return of(kept, files.stream().filter(f -> uses(kept, f) || !uses(overloads, f)).toList());
    }

    /** The new copy of a file takes the place of the old one, for all signatures. */
    Family with(Overload overload, List<Resource> fetched) {
      Family others = without(overload.parameterList());
      List<String> sources = fetched.stream().map(Resource::source).toList();
      List<Resource> all = new ArrayList<>(fetched);
      others.files.stream().filter(old -> !sources.contains(old.source())).forEach(all::add);
      return new Family(
          Stream.concat(others.overloads.stream(), Stream.of(overload)).toList(), all);
    }

    private static boolean uses(List<Overload> overloads, Resource file) {
      return overloads.stream().anyMatch(each -> each.source().equals(file.source()));
    }
  }

  void createTemporary(Invocation call, Name name, Overload written, IfExists ifExists) {
    SessionCode code = fetcher.code(call);
    Optional<TemporaryFunction> old = code.temporary(name.name());
    Family family = old.map(f -> Family.of(f.overloads(), f.own())).orElse(Family.NONE);
    if (ifExists == IfExists.KEEP && isTaken(old.isPresent(), family, written)) {
      return;
    }
    try {
      Family next = extend(call, name.name(), family, written, code.jars());
      define(call, name, next, "create-temporary-function");
      call.session().macros().remove(name.name());
    } finally {
      code.sweep(call);
    }
  }

  void create(Invocation call, Name name, Overload written, IfExists ifExists) {
    QualifiedName qualified = name.in(call.session().database());
    Optional<FunctionVersion> old = catalog.current(qualified);
    Family family = old.map(v -> Family.of(v.overloads(), v.resources())).orElse(Family.NONE);
    boolean taken = isTaken(old.isPresent(), family, written);
    if (!catalog.wouldCreate(qualified, taken ? ifExists : IfExists.REPLACE)) {
      return;
    }
    try {
      Family next = extend(call, qualified.toString(), family, written, List.of());
      store(call, qualified, next, old, taken ? "replace-function" : "create-function");
      changes.warnIfHidden(call, qualified);
    } finally {
      fetcher.code(call).sweep(call);
    }
  }

  void dropTemporary(Invocation call, Name name, String parameters, boolean ifExists) {
    SessionCode code = fetcher.code(call);
    Optional<Family> old = code.temporary(name.name()).map(f -> Family.of(f.overloads(), f.own()));
    if (old.isPresent() && !old.get().has(parameters)) {
      refuseUnknown(name, parameters, old.get(), ifExists);
    } else if (old.isEmpty() || old.get().overloads().size() == 1) {
      changes.dropTemporary(call, name, ifExists);
    } else {
      define(call, name, old.get().without(parameters), "drop-temporary-signature");
      code.sweep(call);
    }
  }

  void drop(Invocation call, Name name, String parameters, boolean ifExists) {
    QualifiedName qualified = name.in(call.session().database());
    Optional<FunctionVersion> old = catalog.current(qualified);
    Family family = old.map(v -> Family.of(v.overloads(), v.resources())).orElse(Family.NONE);
    if (old.isPresent() && !family.has(parameters)) {
      refuseUnknown(name, parameters, family, ifExists);
    } else if (family.overloads().size() <= 1) {
      changes.drop(call, name, ifExists);
    } else {
      store(call, qualified, family.without(parameters), old, "drop-signature");
    }
  }

  private static boolean isTaken(boolean exists, Family family, Overload overload) {
    return exists && (family.overloads().isEmpty() || family.has(overload.parameterList()));
  }

  /** Fetches the signature's file, and has a worker check every signature that will use it. */
  private Family extend(
      Invocation call, String name, Family family, Overload written, List<Resource> sessionJars) {
    if (family.without(written.parameterList()).overloads().stream()
        .anyMatch(other -> other.aggregates() != written.aggregates())) {
      throw new SkepException(
          ErrorCode.ALREADY_EXISTS,
          "Function %s cannot have both scalar and aggregate signatures".formatted(name));
    }
    Resource.Kind kind = ImpalaSyntax.kindOf(written.source());
    List<Resource> fetched =
        fetcher
            .code(call)
            .resource(kind, written.source())
            .map(List::of)
            .orElseGet(() -> fetcher.fetch(call, kind, written.source()));
    String source = fetched.getFirst().source();
    Family next = family.with(written.from(source), fetched);
    List<Overload> affected =
        next.overloads().stream().filter(each -> each.source().equals(source)).toList();
    List<Resource> files =
        Stream.concat(fetched.stream(), sessionJars.stream()).distinct().toList();
    workers.inspect(
        call,
        new FunctionDefinition(
            name, 0, Overload.describe(name, affected).className(), files, affected, null));
    return next;
  }

  private void define(Invocation call, Name name, Family family, String action) {
    var info = Overload.describe(name.name(), family.overloads());
    var function =
        new TemporaryFunction(
            name.name(), info.className(), family.files(), null, family.overloads(), null);
    call.commit(() -> fetcher.code(call).define(function, info));
    changes.record(call, action, function.definition(List.of()));
  }

  private void store(
      Invocation call,
      QualifiedName name,
      Family family,
      Optional<FunctionVersion> old,
      String action) {
    SessionCode code = fetcher.code(call);
    Draft draft =
        new Draft(
            Overload.describe(name.toString(), family.overloads()),
            family.files(),
            file -> code.file(file.sha256()),
            call.session().user().name(),
            family.overloads(),
            null);
    call.commit(
        () -> changes.record(call, action, catalog.createAfter(name, draft, old).definition()));
  }

  private static void refuseUnknown(Name name, String parameters, Family family, boolean ifExists) {
    if (!ifExists) {
      List<String> known = family.overloads().stream().map(Overload::parameterList).toList();
      throw new SkepException(
          ErrorCode.INVALID_FUNCTION,
          "Function %s has no signature %s. %s"
              .formatted(
                  name,
                  parameters,
                  known.isEmpty()
                      ? "It was created without any, so drop it by its name alone."
                      : "It has " + String.join(", ", known) + "."));
    }
  }
}
