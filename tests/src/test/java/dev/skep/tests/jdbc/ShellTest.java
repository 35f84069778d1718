package dev.skep.tests.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Await;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code skep sql} and {@code skep demo}, as processes. */
class ShellTest {
  private final SkepServer server = SkepServer.shared();
  @TempDir private Path folder;

  @Test
  void printsEachFormatExactly() throws Exception {
    String query = "SELECT -1 n, 'a,\"b\"\\n\\t\\\\' s, '' e, NULL z, '=1+1' f, '蜂\\033' w;\n";
    String script =
        Stream.of("csv", "tsv", "json", "table")
            .map(format -> "!format " + format + "\n" + query)
            .collect(Collectors.joining());
    ShellRun run = ShellRun.of(ShellRun.sql(server, folder), script);
    assertThat(run.output())
        .isEqualTo(
            """
            n,s,e,z,f,w
            -1,"a,""b""
            \t\\","",,'=1+1,"蜂\033"
            n\ts\te\tz\tf\tw
            -1\ta,"b"\\n\\t\\\\\t\t\\N\t'=1+1\t蜂\033
            [
            {"n":-1,"s":"a,\\"b\\"\\n\\t\\\\","e":"","z":null,"f":"=1+1","w":"蜂\\u001B"}
            ]
            +----+------------+---+------+------+--------+
            |  n | s          | e | z    | f    | w      |
            +----+------------+---+------+------+--------+
            | -1 | a,"b"\\n\\t\\ |   | NULL | =1+1 | 蜂\\x1b |
            +----+------------+---+------+------+--------+
            """);
    assertThat(run.errors()).contains("--raw");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void runsHivercInitAndScriptAsSavedOnWindows() throws Exception {
    save(".hiverc", "ADD JAR " + Project.EXAMPLES_JAR + ";\nSELECT 'silent';\n");
    Path init = save("init.sql", "CREATE TEMPORARY FUNCTION strip\nAS 'dev.skep.examples.Strip'");
    Path script =
        save(
            "main.sql",
            "-- it's; a comment\n\nSELECT strip('${word}', 'ha'), '=;\n';\nSELECT nope;\nSELECT 2;");
    ShellRun run =
        ShellRun.of(
            ShellRun.sql(
                server,
                folder,
                "-i",
                init.toString(),
                "-f",
                script.toString(),
                "--hivevar",
                "word=hadoop",
                "--format",
                "csv",
                "--no-header",
                "--raw"),
            "");
    assertThat(run.output()).isEqualTo("doop,\"=;\n\"\n");
    assertThat(run.errors()).startsWith(script + ":5: Error while compiling");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aShellThatIsKilledLosesItsStatement() throws Exception {
    Gate gate = Gate.create();
    String script = String.join(";", Gate.SETUP) + ";" + gate.query();
    Process shell = ShellRun.sql(server, folder, "-e", script).start();
    try {
      assertThat(shell.errorReader(UTF_8).readLine()).isEqualTo("waiting at the gate");
    } finally {
      shell.destroyForcibly();
    }
    gate.awaitGone();
  }

  @Test
  void editsCompletesAndCancelsInATerminal() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/tmux")), "tmux is not installed");
    Gate gate = Gate.create();
    save(".hiverc", String.join(";", Gate.SETUP));
    ProcessBuilder shell = ShellRun.sql(server, folder);
    shell.command().addAll(0, List.of("tmux", "-S", socket(), "new-session", "-d", "-x", "200"));
    assertThat(ShellRun.of(shell, "").exitCode()).isZero();
    try {
      awaitPromptAfter("!help");
      tmux("send-keys", "SELECT 6 *", "Enter", "7 AS answer, current_datab", "Tab");
      awaitScreen("current_database");
      tmux("send-keys", "() ; ", "Enter");
      awaitPromptAfter("|     42 | default |");
      tmux("send-keys", gate.query() + " ; ", "Enter");
      awaitScreen("Ctrl-C cancels");
      tmux("send-keys", "C-c");
      awaitPromptAfter("cancelled");
      tmux("send-keys", "Up", "Enter");
      awaitScreen("Ctrl-C cancels");
      // Keys that are pressed while a statement runs count at the next prompt.
      tmux("send-keys", "SELECT 111 * \\;", "Left", "3", "Enter");
      gate.open();
      awaitScreen("| through |");
      awaitScreen("| 333 |");
      assertThat(folder.resolve(".skep_history")).content().contains("AS answer");
    } finally {
      tmux("kill-server");
    }
  }

  @Test
  void theDemoRunsAndLeavesNothingBehind() throws Exception {
    ProcessBuilder demo = Project.skep(List.of("demo"));
    demo.environment().put("SKEP_JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
    ShellRun run = ShellRun.of(demo, "");
    assertThat(run.errors()).isEmpty();
    assertThat(run.output()).contains("| doop ", "| hiveUDF ", "1 | 153.33333333333334 |");
    assertThat(run.exitCode()).isZero();
    assertThat(folder).isEmptyDirectory();
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(process -> process.info().commandLine().orElse("").contains(folder.toString()));
  }

  private Path save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), "\uFEFF" + text.replace("\n", "\r\n"));
  }

  private String socket() {
    return folder.resolve("tmux").toString();
  }

  private String tmux(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("tmux", "-S", socket()));
    command.addAll(List.of(arguments));
    return ShellRun.of(new ProcessBuilder(command), "").output();
  }

  private void awaitPromptAfter(String text) throws Exception {
    awaitScreen(text, "skep:default>");
  }

  private void awaitScreen(String text) throws Exception {
    awaitScreen(text, "");
  }

  private void awaitScreen(String text, String ending) throws Exception {
    try {
      Await.until(
          "the screen shows " + text,
          () -> {
            String screen = tmux("capture-pane", "-p").strip();
            return screen.contains(text) && screen.endsWith(ending);
          });
    } catch (AssertionError e) {
      throw new AssertionError(tmux("capture-pane", "-p"), e);
    }
  }
}
