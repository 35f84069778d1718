package dev.skep.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One {@code skep sql} that prints TSV. It reads a script to its end before it runs any of it, so
 * its script sources a named pipe over and over, and each statement is sent through that.
 */
final class ShellPeer implements Peer {
  private static final int MAX_STATEMENTS = 200_000;
  private static final String END = "end_of_answer";

  private final Path pipe;
  private final Process process;
  private final BufferedReader output;

  ShellPeer(Path root, String url, Path folder) throws IOException, InterruptedException {
    pipe = folder.resolve("statements");
    if (new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor() != 0) {
      throw new IOException("mkfifo failed");
    }
    Path script =
        Files.writeString(
            folder.resolve("shell.sql"), ("source " + pipe + ";\n").repeat(MAX_STATEMENTS));
    process =
        new ProcessBuilder(
                root.resolve("bin/skep").toString(),
                "sql",
                "--url",
                url,
                "--user",
                "bench",
                "--format",
                "tsv",
                "-f",
                script.toString())
            .redirectError(Redirect.INHERIT)
            .start();
    output = process.inputReader(UTF_8);
  }

  /** The time includes the small query that marks the end. Only the rows are counted. */
  @Override
  public Answer run(String sql) throws IOException {
    long start = System.nanoTime();
    Files.writeString(pipe, sql + ";\nSELECT 0 AS " + END + ";");
    long lines = 0;
    for (String line = output.readLine(); !END.equals(line); line = output.readLine()) {
      if (line == null) {
        throw new IOException("The shell failed on: " + sql);
      }
      lines++;
    }
    output.readLine();
    return Answer.ofRows(System.nanoTime() - start, Math.max(0, lines - 1));
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
