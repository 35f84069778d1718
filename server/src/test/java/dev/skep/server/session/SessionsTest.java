package dev.skep.server.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.rows.Batch;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.operation.StatementRunner;
import dev.skep.server.statement.ProcessGrammar;
import dev.skep.server.statement.SessionGrammar;
import dev.skep.server.statement.SetGrammar;
import dev.skep.server.statement.Variables;
import dev.skep.server.timer.Timers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions and the statements that need no worker. */
class SessionsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Timers timers = new Timers();
  private volatile Instant now = Instant.EPOCH;
  private StatementRunner runner;
  private Sessions sessions;

  @BeforeEach
  void start(@TempDir Path home) {
    Settings settings =
        new Settings(
            Map.of(
                "session.max-per-user", "2",
                "statement.max-length", "1KB",
                "session.default.team", "blue",
                "session.default.api.token", "hush"));
    Variables variables =
        new Variables(
            Map.of("LANG", "C", "DB_URL", "x", "DB_PASSWORD", "hush"), Map.of("LANG", "C"), null);
    List<Grammar> grammars = new ArrayList<>();
    runner =
        new StatementRunner(
            settings,
            new Home(home),
            grammars,
            variables,
            null,
            _ -> Clearance.FULL,
            timers,
            () -> now);
    sessions = new Sessions(settings, runner, "sales"::equals, _ -> {}, _ -> {}, () -> now);
    grammars.add(new SessionGrammar(sessions));
    grammars.add(new ProcessGrammar(sessions, () -> now));
    grammars.add(new SetGrammar(variables, null));
    grammars.add(
        tokens ->
            Optional.of(
                tokens.accept("BLOCK")
                    ? Command.action(Role.READER, SessionsTest::block)
                    : Command.lines(Role.READER, "echo", _ -> List.of(tokens.sql()))));
  }

  @AfterEach
  void stop() {
    sessions.close();
    runner.close();
    timers.close();
  }

  @Test
  void settingsAndDatabaseBelongToOneSession() {
    Session first = open("ann", Role.READER);
    Session second = open("ann", Role.READER);
    run(first, "-- mine\nSET hiveconf:team = red;");
    run(first, "USE Sales");
    assertThat(run(first, "SET team")).containsExactly("team=red");
    assertThat(run(second, "SET team")).containsExactly("team=blue");
    assertThat(List.of(first.database(), second.database())).containsExactly("sales", "default");
    run(first, "RESET");
    assertThat(run(first, "SET")).contains("team=blue", "hive.default.nulls.last=true");
    assertThatThrownBy(() -> run(first, "USE nowhere"))
        .hasMessageContaining("Database does not exist: nowhere");
  }

  @Test
  void variablesNestButCannotLoopOrExplode() {
    Session session = open("ann", Role.READER);
    run(session, "SET hivevar:which=team");
    assertThat(run(session, "ECHO ${hiveconf:${which}} ${unknown}"))
        .containsExactly("ECHO blue ${unknown}");
    run(session, "SET hivevar:loop=${loop}");
    assertThatThrownBy(() -> run(session, "ECHO ${loop}")).hasMessageContaining("deeper than 40");
    run(session, "SET hivevar:bomb=${bomb}${bomb}");
    assertThatThrownBy(() -> run(session, "ECHO ${bomb}"))
        .hasMessageContaining("statement.max-length");
  }

  @Test
  void secretsAndTheEnvironmentStayHidden() {
    String probe = "ECHO ${env:LANG} ${env:DB_URL} ${env:DB_PASSWORD} ${hiveconf:api.token}";
    Session admin = open("root", Role.ADMIN);
    assertThat(run(admin, probe))
        .containsExactly("ECHO C x ${env:DB_PASSWORD} ${hiveconf:api.token}");
    assertThat(run(open("dev", Role.DEVELOPER), probe).getFirst())
        .startsWith("ECHO C ${env:DB_URL}");
    assertThatThrownBy(() -> run(open("ann", Role.READER), probe))
        .hasMessageContaining("needs the developer role");
    assertThat(run(admin, "SET")).noneMatch(line -> line.contains("hush"));
  }

  @Test
  void aKeyIsHonouredPassedOnOrRefusedByName() {
    Session reader = open("ann", Role.READER);
    run(reader, "SET mapreduce.job.queuename=root.etl");
    run(reader, "SET hive.map.aggr.hash.percentmemory=0.5");
    Map.of(
            "hive.exec.default.partition.name=x", "Not supported: hive.exec.default.partition.name",
            "hive.default.nulls.last=maybe", "expects true or false",
            "hive.query.timeout.seconds=soon", "expects a time",
            "hive.security.authorization.enabled=false", "Cannot modify",
            "parquet.read.support.class=com.x.Y", "needs the developer role",
            "fs.defaultFS=x", "needs the developer role",
            "x=${env.PATH}", "needs the developer role",
            "system:user.dir=/", "Not supported")
        .forEach(
            (assignment, error) ->
                assertThatThrownBy(() -> run(reader, "SET " + assignment))
                    .hasMessageContaining(error));
    assertThatThrownBy(() -> run(reader, "!ls")).hasMessageContaining("shell commands");
  }

  @Test
  void onlyItsUserOrAnAdminSeesAndKillsAQuery() {
    Operation blocked = open("ann", Role.READER).execute("BLOCK", List.of(), Duration.ZERO);
    Session bob = open("bob", Role.READER);
    Session admin = open("root", Role.ADMIN);
    assertThat(run(bob, "SHOW QUERIES")).isEmpty();
    assertThat(run(bob, "SHOW SESSIONS")).containsExactly(bob.id());
    assertThatThrownBy(() -> run(bob, "KILL QUERY '" + blocked.id() + "'"))
        .hasMessageContaining("No running query");
    assertThat(run(admin, "SHOW QUERIES")).containsExactly(blocked.id());
    run(admin, "KILL QUERY '" + blocked.id() + "'");
    assertThat(blocked.state()).isEqualTo(OperationState.CANCELLED);
  }

  @Test
  void aCancelCannotHideACommit() {
    CompletableFuture<Void> committing = new CompletableFuture<>();
    Operation write =
        open("root", Role.ADMIN)
            .execute(
                "write",
                Command.action(
                    Role.ADMIN,
                    call ->
                        call.commit(
                            () -> {
                              committing.complete(null);
                              block(call);
                            })));
    committing.join();
    write.cancel();
    assertThat(write.await(PATIENCE)).isTrue();
    assertThat(write.state()).isEqualTo(OperationState.FINISHED);
  }

  @Test
  void anIdleSessionIsClosedWithAllThatItHolds() {
    Session silent = open("ann", Role.READER);
    Session active = open("ann", Role.READER);
    assertThatThrownBy(() -> open("ann", Role.READER)).hasMessageContaining("session.max-per-user");
    List<String> closed = new ArrayList<>();
    silent.onClose(() -> closed.add("folder"));
    Operation abandoned = silent.execute("BLOCK", List.of(), Duration.ZERO);
    now = now.plus(Duration.ofHours(5));
    active.touch();
    sessions.closeIdle();
    assertThat(sessions.all()).containsExactly(active);
    assertThat(closed).containsExactly("folder");
    assertThat(abandoned.state()).isEqualTo(OperationState.CLOSED);
    assertThatThrownBy(() -> run(silent, "SET")).hasMessageContaining("Invalid SessionHandle");
    assertThat(open("ann", Role.READER).isClosed()).isFalse();
  }

  private static void block(Invocation invocation) {
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    invocation.onCancel(() -> cancelled.complete(null));
    cancelled.join();
  }

  private Session open(String user, Role role) {
    return sessions.open(new User(user, role), "", Map.of(), Map.of());
  }

  /** The first column of the result. */
  private static List<String> run(Session session, String sql) {
    List<String> values = new ArrayList<>();
    try (Operation operation = session.execute(sql, List.of(), Duration.ZERO)) {
      for (Optional<Batch> batch = operation.next(PATIENCE);
          batch.isPresent();
          batch = operation.next(PATIENCE)) {
        for (int row = 0; row < batch.get().rowCount(); row++) {
          values.add(batch.get().getString(0, row));
        }
      }
    }
    return values;
  }
}
