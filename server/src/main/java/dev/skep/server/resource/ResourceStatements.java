package dev.skep.server.resource;

import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.server.auth.Audit;
import dev.skep.server.session.Command;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.Tokens;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ADD, LIST, DELETE and UPLOAD. */
public final class ResourceStatements implements Grammar {
  /** Hive takes paths bare, between blanks. Quotes let one hold a blank. */
  private static final Pattern PATH = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(--.*)|(\\S+)");

  private final Fetcher fetcher;
  private final Uploads uploads;
  private final Audit audit;

  public ResourceStatements(Fetcher fetcher, Uploads uploads, Audit audit) {
    this.fetcher = fetcher;
    this.uploads = uploads;
    this.audit = audit;
  }

  /** Consumes JAR, FILE or ARCHIVE, or its plural, if one comes next. */
  public static Optional<Resource.Kind> kind(Tokens tokens) {
    for (Resource.Kind kind : Resource.Kind.values()) {
      if (tokens.acceptAny(kind.name(), kind.name() + "S")) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  public static Resource.Kind expectKind(Tokens tokens) {
    return kind(tokens).orElseThrow(() -> tokens.error("JAR, FILE or ARCHIVE"));
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    if (tokens.accept("ADD")) {
      Resource.Kind kind = expectKind(tokens);
      List<Source> sources = paths(tokens).stream().map(Source::parse).toList();
      if (sources.isEmpty()) {
        throw tokens.error("a path or URI");
      }
      return Optional.of(Command.action(Role.DEVELOPER, call -> add(call, kind, sources)));
    }
    if (tokens.accept("LIST")) {
      Resource.Kind kind = expectKind(tokens);
      List<String> paths = paths(tokens);
      return Optional.of(Command.lines(Role.READER, "resource", call -> list(call, kind, paths)));
    }
    if (tokens.accept("DELETE")) {
      return kind(tokens).map(kind -> delete(kind, paths(tokens)));
    }
    return tokens.accept("UPLOAD") ? Optional.of(upload(tokens)) : Optional.empty();
  }

  private Command upload(Tokens tokens) {
    if (tokens.accept("DATA")) {
      String path = tokens.string();
      if (!tokens.peek("INTO", "TABLE") && !tokens.peek("OVERWRITE", "INTO", "TABLE")) {
        throw tokens.error("[OVERWRITE] INTO TABLE");
      }
      String target = tokens.rest();
      return Command.action(
          Role.DEVELOPER,
          call -> uploads.stage(call.session(), path, file -> load(call, file, path, target)));
    }
    Resource.Kind kind = kind(tokens).orElseThrow(() -> tokens.error("JAR, FILE, ARCHIVE or DATA"));
    Source source = Source.uploaded(tokens.string());
    tokens.expectEnd();
    return Command.action(Role.DEVELOPER, call -> add(call, kind, List.of(source)));
  }

  private void add(Invocation call, Resource.Kind kind, List<Source> sources) {
    call.clearance().requireOwnCode();
    SessionCode code = fetcher.code(call);
    try {
      List<Added> additions = new ArrayList<>();
      for (Source source : sources) {
        additions.add(new Added(kind, source, fetcher.fetch(call, kind, source)));
      }
      call.commit(() -> code.add(additions));
      for (Added addition : additions) {
        for (Resource resource : addition.resources()) {
          audit.record(
              call.session().user().name(),
              "add-resource",
              resource.source() + " " + resource.sha256());
        }
      }
    } finally {
      code.sweep(call);
    }
  }

  private List<String> list(Invocation call, Resource.Kind kind, List<String> paths) {
    return fetcher.code(call).added().stream()
        .filter(added -> matches(added, kind, paths))
        .flatMap(added -> added.resources().stream())
        .map(Resource::source)
        .distinct()
        .toList();
  }

  private Command delete(Resource.Kind kind, List<String> paths) {
    return Command.action(
        Role.DEVELOPER,
        call -> {
          SessionCode code = fetcher.code(call);
          code.delete(added -> matches(added, kind, paths));
          code.sweep(call);
        });
  }

  private static void load(Invocation call, Path file, String clientPath, String target) {
    String sql = "LOAD DATA LOCAL INPATH " + Parameters.quote(file.toString()) + " " + target;
    try (Operation load = call.session().execute(sql, List.of(), Duration.ZERO)) {
      call.onCancel(load::cancel);
      while (!load.await(Duration.ofMinutes(1))) {
        call.checkCancelled();
      }
      load.warnings().forEach(call::warn);
      if (load.failure().isPresent()) {
        SkepException failure = load.failure().get();
        String detail =
            failure
                .detail()
                .replaceAll(
                    "(file:)?" + Pattern.quote(file.toString()),
                    Matcher.quoteReplacement(clientPath));
        throw new SkepException(failure.code(), detail, failure);
      }
    }
  }

  /** With no paths, all of a kind match. A path names a source in any spelling, or a file. */
  private static boolean matches(Added added, Resource.Kind kind, List<String> paths) {
    Resource named = added.resources().getFirst();
    return added.kind() == kind
        && (paths.isEmpty()
            || paths.stream()
                .anyMatch(
                    path ->
                        path.equals(named.name())
                            || path.equals(named.source())
                            || Source.parse(path).equals(added.source())
                            || Source.uploaded(path).equals(added.source())));
  }

  static List<String> paths(Tokens tokens) {
    return PATH.matcher(tokens.rest())
        .results()
        .filter(match -> match.group(3) == null)
        .map(match -> match.group(match.group(4) != null ? 4 : match.group(2) != null ? 2 : 1))
        .toList();
  }
}
