package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Await;
import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The interpreters of Python functions. SKEP_TEST_PYTHON may name one that has pandas and pyarrow.
 */
@Tag("long")
class PythonTest {
  private static final String PYTHON = System.getenv().getOrDefault("SKEP_TEST_PYTHON", "python3");
  private static final String NUMBERS =
      " FROM (SELECT posexplode(split(space(4999), ' ')) AS (n, blank)) t";
  private static final String ACT =
      """
      CREATE OR REPLACE TEMPORARY FUNCTION act(code string) RETURNS string LANGUAGE PYTHON HANDLER 'act' %s AS $$
      import os, subprocess, sys, threading, time

      def act(code):
          return str(eval(code))
      $$""";

  private static SkepServer server;
  private static Connection session;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "\"$0\" -V", PYTHON).start().waitFor() == 0,
        PYTHON + " is not installed");
    server =
        SkepServer.start(
            "--no-auth",
            "--set=worker.max=1",
            "--set=worker.python-memory=3GB",
            "--set=worker.python=" + PYTHON);
    session = server.connect("ann");
    run(session, ACT.formatted(""));
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void anInterpreterStaysWarmAndItsPrintsReachTheLog() throws Exception {
    String pid = act("os.getpid()");
    assertThat(act("(print(\"seen \" * 2), os.getpid())[1]")).isEqualTo(pid);
    String printing =
        rows(session, "SHOW QUERY HISTORY").stream()
            .filter(each -> each.contains("seen"))
            .findFirst()
            .orElseThrow();
    assertThat(
            row(session, "SHOW QUERY LOG '" + printing.substring(0, printing.indexOf(' ')) + "'"))
        .contains("seen seen");
  }

  @Test
  void whatAFunctionLeavesRunningEndsWithItsStatement() throws Exception {
    awaitEnd(act("subprocess.Popen([\"sleep\", \"100\"], start_new_session=True).pid"));
    awaitEnd(act("(threading.Thread(target=time.sleep, args=[100]).start(), os.getpid())[1]"));
  }

  @Test
  void aHangOrTooMuchMemoryCostsOneStatementAndNoWorker() throws Exception {
    String worker = act("os.getppid()");
    String pid = act("os.getpid()");
    try (Statement statement = session.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.executeQuery("SELECT act('time.sleep(100)')").next())
          .hasMessageContaining("function act");
    }
    awaitEnd(pid);
    assertThatThrownBy(() -> act("bytes(1) * 2 ** 32"))
        .hasMessageContainingAll("Function act", "worker.python-memory");
    assertThat(act("os.getppid()")).isEqualTo(worker);
  }

  @Test
  void anInterpreterIsConfined() {
    assertThatThrownBy(() -> act("os.listdir(\"" + server.home() + "\")"))
        .hasMessageContaining("PermissionError");
  }

  @Test
  void anArchiveCarriesModulesOrAnInterpreter() throws Exception {
    Path folder = server.newFolder();
    Files.writeString(folder.resolve("packed.py"), "VALUE = 7");
    Files.writeString(
        Files.createDirectory(folder.resolve("bin")).resolve("python"),
        "#!/bin/sh\nPACKED=yes exec " + PYTHON + " \"$@\"");
    assertThat(
            new ProcessBuilder("tar", "czf", "env.tar.gz", "packed.py", "bin")
                .directory(folder.toFile())
                .start()
                .waitFor())
        .isZero();
    try (Connection other = server.connect("ann")) {
      run(other, ACT.formatted("USING ARCHIVE '" + folder.resolve("env.tar.gz") + "'"));
      assertThat(row(other, "SELECT act('os.environ[\"PACKED\"], __import__(\"packed\").VALUE')"))
          .isEqualTo("('yes', 7)");
    }
  }

  @Test
  void typeHintsAskForWholeColumns() throws Exception {
    assumeTrue(
        new ProcessBuilder(PYTHON, "-c", "import pandas, pyarrow").start().waitFor() == 0,
        "pandas or pyarrow is not installed");
    column("pd_half(n int) RETURNS int", "n: pd.Series", "(n / 2).where(n % 2 == 0)");
    column("pd_same(n bigint) RETURNS bigint CALLED ON NULL INPUT", "n: 'pd.Series'", "n");
    column(
        "pd_upper(s string) RETURNS string CALLED ON NULL INPUT", "s: pd.Series", "s.str.upper()");
    column("pd_later(t timestamp) RETURNS timestamp", "t: pd.Series", "t + pd.Timedelta(days=1)");
    column("pd_short(n int) RETURNS int", "n: pd.Series", "n[1:]");
    column("pd_wrong(n int) RETURNS int", "n: pd.Series", "n / 2");
    column("pa_twice(n int) RETURNS bigint", "n: pa.Array", "pc.multiply(n, 2)");
    column(
        "pa_upper(s string) RETURNS string CALLED ON NULL INPUT",
        "s: pa.Array",
        "pc.utf8_upper(s)");
    column(
        "pa_same(m map<string,array<date>>) RETURNS map<string,array<date>>", "m: pa.Array", "m");

    assertThat(
            row(
                session,
                "SELECT sum(pd_half(n)), count(pd_half(n)), sum(pa_twice(n)), max(pd_same(nullif(n, 1) + 9007199254740993)), count(pd_same(nullif(n, 1)))"
                    + NUMBERS))
        .isEqualTo("3123750 | 2500 | 24995000 | 9007199254745992 | 4999");
    assertThat(
            rows(
                session,
                "SELECT pd_upper(s), pa_upper(s) FROM (SELECT explode(array('ä', NULL, '')) s) t"))
        .containsExactlyInAnyOrder("Ä | Ä", "NULL | NULL", " | ");
    assertThat(
            row(
                session,
                "SELECT hex(pd_upper(s)), hex(pa_upper(s)) FROM (SELECT explode(array(decode(unhex('610062'), 'UTF-8'))) s) t"))
        .isEqualTo("410042 | 410042");
    assertThat(
            row(
                session,
                "SELECT string(pd_later(TIMESTAMP '2024-02-28 01:02:03.5')), pa_same(map('k', array(DATE '2024-02-29')))"))
        .isEqualTo("2024-02-29 01:02:03.5 | {\"k\":[\"2024-02-29\"]}");
    assertThatThrownBy(() -> row(session, "SELECT pd_short(1)"))
        .hasMessageContaining("returned 0 values for 1 rows");
    assertThatThrownBy(() -> row(session, "SELECT pd_wrong(1)"))
        .hasMessageContaining("0.5, which is no int");
  }

  @Test
  void withoutPythonTheErrorSaysSo() throws Exception {
    try (SkepServer bare = SkepServer.start("--no-auth", "--set=worker.python=no-such-python");
        Connection connection = bare.connect("ann")) {
      assertThatThrownBy(() -> run(connection, ACT.formatted("")))
          .hasMessageContainingAll("cannot start no-such-python", "worker.python");
    }
  }

  private static void column(String declaration, String parameter, String result)
      throws SQLException {
    run(
        session,
        "CREATE TEMPORARY FUNCTION %s LANGUAGE PYTHON HANDLER 'f' AS $$\nimport pandas as pd, pyarrow as pa, pyarrow.compute as pc\ndef f(%s): return %s$$"
            .formatted(declaration, parameter, result));
  }

  private static String act(String code) throws SQLException {
    return row(session, "SELECT act('" + code + "')");
  }

  private static void awaitEnd(String pid) throws Exception {
    Await.until(
        "the end of process " + pid,
        Duration.ofSeconds(10),
        () -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
  }
}
