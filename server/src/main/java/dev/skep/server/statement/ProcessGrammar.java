package dev.skep.server.statement;

import com.google.common.base.Ascii;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.server.auth.UserGrammar;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.HiveKeys;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.syntax.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** SHOW SESSIONS, SHOW QUERIES and KILL. Only an admin reaches other users'. */
public final class ProcessGrammar implements Grammar {
  private static final int SHOWN_LENGTH = 1000;
  private static final List<ResultColumn> SESSION_COLUMNS =
      Command.layout(
          "session_id user_name database_name opened_at idle_seconds:bigint running_queries:bigint");
  private static final List<ResultColumn> QUERY_COLUMNS =
      Command.layout("query_id session_id user_name state elapsed_ms:bigint query");

  private final Sessions sessions;
  private final InstantSource clock;

  public ProcessGrammar(Sessions sessions, InstantSource clock) {
    this.sessions = sessions;
    this.clock = clock;
  }

  @Override
  public Optional<Command> parse(Tokens tokens) {
    Command command;
    if (tokens.accept("SHOW", "SESSIONS")) {
      command =
          Command.query(
              Role.READER, SESSION_COLUMNS, asker -> visibleTo(asker).map(this::row).toList());
    } else if (tokens.accept("SHOW", "QUERIES")) {
      command =
          Command.query(
              Role.READER, QUERY_COLUMNS, asker -> queriesVisibleTo(asker).map(this::row).toList());
    } else if (tokens.accept("KILL", "QUERY")) {
      List<String> ids = new ArrayList<>();
      do {
        ids.add(tokens.string());
      } while (tokens.accept(",") || tokens.atString());
      command = Command.action(Role.READER, asker -> kill(asker, ids));
    } else if (tokens.accept("KILL", "SESSION")) {
      String id = tokens.string();
      command = Command.action(Role.READER, asker -> killSession(asker, id));
    } else {
      return Optional.empty();
    }
    tokens.expectEnd();
    return Optional.of(command);
  }

  private void kill(Invocation asker, List<String> ids) {
    List<Operation> found = new ArrayList<>();
    for (String id : ids) {
      found.add(
          queriesVisibleTo(asker)
              .filter(query -> query.id().equals(id))
              .findAny()
              .orElseThrow(
                  () ->
                      new SkepException(
                          ErrorCode.INVALID_OPERATION,
                          "No running query has the id '" + id + "'; see SHOW QUERIES")));
    }
    found.forEach(query -> query.kill(asker.session().user().name()));
  }

  private void killSession(Invocation asker, String id) {
    visibleTo(asker)
        .filter(session -> session.id().equals(id) && !session.equals(asker.session()))
        .findAny()
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_OPERATION,
                    "No other session has the id '" + id + "'; see SHOW SESSIONS"))
        .close();
  }

  private Stream<Session> visibleTo(Invocation asker) {
    var user = asker.session().user();
    return sessions.all().stream()
        .filter(session -> user.oversees(session.user().name()))
        .sorted(Comparator.comparing(Session::openedAt));
  }

  private Stream<Operation> queriesVisibleTo(Invocation asker) {
    return visibleTo(asker)
        .flatMap(ProcessGrammar::running)
        .filter(query -> !query.id().equals(asker.id()))
        .sorted(Comparator.comparing(Operation::startedAt));
  }

  private static Stream<Operation> running(Session session) {
    return session.operations().stream().filter(operation -> !operation.state().isEnded());
  }

  private Row row(Session session) {
    return Row.of(
        session.id(),
        session.user().name(),
        session.database(),
        session.openedAt().truncatedTo(ChronoUnit.SECONDS),
        since(session.lastUsed()).toSeconds(),
        running(session).count());
  }

  private Row row(Operation query) {
    return Row.of(
        query.id(),
        query.session().id(),
        query.session().user().name(),
        query.state(),
        since(query.startedAt()).toMillis(),
        standIn(query.sql()).orElse(shorten(query.sql())));
  }

  /** What is shown in the place of a statement that may hold a secret. */
  public static Optional<String> standIn(String sql) {
    return new Tokens(sql).peek("SET") && HiveKeys.isSecret(sql)
        ? Optional.of("SET ...")
        : Optional.of(UserGrammar.withoutPassword(sql)).filter(shown -> !shown.equals(sql));
  }

  /** As much of a statement as listings show. */
  public static String shorten(String sql) {
    return Ascii.truncate(sql, SHOWN_LENGTH, "...");
  }

  private Duration since(Instant then) {
    return Duration.between(then, clock.instant());
  }
}
