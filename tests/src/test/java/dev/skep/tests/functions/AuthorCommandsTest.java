package dev.skep.tests.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code skep new}, {@code skep try} and {@code skep inspect}. */
class AuthorCommandsTest {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void aNewProjectBuildsAndIsTriedAgainOnEachRebuild() throws Exception {
    assertThat(skep("new", "say-hi").waitFor()).isZero();
    assertThat(skep("new", "say-hi").waitFor()).isOne();
    assertThat(output()).contains("exists already");
    Path project = folder.resolve("say-hi");
    Process maven = start(new ProcessBuilder("mvn", "-B", "-f", project.toString(), "package"));
    assertThat(maven.waitFor()).as(output()).isZero();
    assertThat(output()).contains("Tests run: 1").doesNotContain("systemPath");
    Files.writeString(folder.resolve("a.csv"), "\uFEFFName;Age\r\n\"Åsa; \"\"B\"\"\";36\r\n");

    Process watch =
        skep(
            "try",
            "say-hi/target/say-hi.jar",
            "SELECT say_hi(name), age + 1 FROM input",
            "a.csv",
            "--watch");
    try {
      awaitOutput(watch, "Watching");
      assertThat(output()).contains("Hello, Åsa; \"B\"!", "37");

      Path source = project.resolve("src/main/java/functions/SayHiFunction.java");
      Files.writeString(source, Files.readString(source).replace("Hello", "Goodbye"));
      Path jar = project.resolve("target/say-hi.jar");
      Files.delete(jar);
      Fixtures.build(project.resolve("src/main/java"), jar, project.resolve("lib/skep-sdk.jar"));
      awaitOutput(watch, "Goodbye, Åsa");
    } finally {
      watch.destroy();
      watch.waitFor();
    }
  }

  @Test
  void inspectListsFunctionsAndWhatTheyLack() throws Exception {
    Path jar = Files.copy(Fixtures.jar("packages"), folder.resolve("my functions.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.delete(zip.getPath("fixtures/good/deeper/Named.class"));
      Path fine = zip.getPath("fixtures/broken/Parts$Fine.class");
      byte[] bytes = Files.readAllBytes(fine);
      bytes[7] = (byte) (99 + 44);
      Files.write(fine, bytes);
    }

    assertThat(skep("inspect", jar.toString()).waitFor()).isOne();

    assertThat(output())
        .containsIgnoringWhitespaces("fixtures.good.ShoutUDF name shout kind scalar")
        .contains(
            "shout(STRING) -> STRING", "no constructor without parameters", "compiled for Java 99")
        .containsIgnoringWhitespaces("lacks fixtures.good.deeper.Named");
  }

  @Test
  @Tag("long")
  void aFunctionThatLacksAClassIsNotUsable() throws Exception {
    Path jar = Files.copy(Fixtures.jar("packages"), folder.resolve("whole.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("fixtures"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().contains("Named$")) {
          Files.delete(file);
        }
      }
    }

    assertThat(skep("inspect", jar.toString()).waitFor()).isOne();

    assertThat(output()).contains("0 usable, 2 not").doesNotContain("problem");
  }

  @Test
  @Tag("long")
  void filesOfPythonAndJavaAreTried() throws Exception {
    Path scripts = Project.RESOURCES.resolve("scripts");
    assertThat(
            skep(
                    "try",
                    scripts.resolve("words.py").toString(),
                    "SELECT `count`('a b') + 40, longest(col) FROM each('abc d')")
                .waitFor())
        .as(output())
        .isZero();
    assertThat(output())
        .contains("FUNCTION `count`(`text` string) RETURNS bigint", "42", "(1, 'abc')");
    assertThat(
            skep("try", scripts.resolve("Twice.java").toString(), "SELECT twice('ab')").waitFor())
        .as(output())
        .isZero();
    assertThat(output()).contains("abab");
  }

  @Test
  @Tag("long")
  void aFileOfSqlIsTriedAgainOnEachChange() throws Exception {
    String create = "CREATE FUNCTION f(x int) RETURNS int RETURN x * %d;";
    Files.writeString(folder.resolve("a.csv"), "n\n111\n");
    Files.writeString(folder.resolve("f.sql"), create.formatted(2));
    Process watch = skep("try", "f.sql", "SELECT f(n) FROM input", "a.csv", "--watch");
    try {
      awaitOutput(watch, "222");
      Files.writeString(folder.resolve("f.sql"), create.formatted(30));
      awaitOutput(watch, "3330");
    } finally {
      watch.destroy();
      watch.waitFor();
    }
  }

  private void awaitOutput(Process process, String text) throws Exception {
    Await.until(text, Duration.ofMinutes(3), () -> output().contains(text) || !process.isAlive());
    assertThat(output()).contains(text);
  }

  private Process skep(String... arguments) throws Exception {
    return start(Project.skep(List.of(arguments)));
  }

  private Process start(ProcessBuilder builder) throws Exception {
    return builder
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("output").toFile())
        .start();
  }

  private String output() throws Exception {
    return Project.textSoFar(folder.resolve("output"));
  }
}
