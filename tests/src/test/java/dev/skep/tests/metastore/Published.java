package dev.skep.tests.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other people's servers, which Maven fetches when a test first needs them. */
final class Published {
  private static final Path FOLDER = Project.TARGET.resolve("published");

  private Published() {}

  /** The jars of a profile of {@code tests/hive/pom.xml}. */
  static List<String> jars(String profile) throws IOException {
    Path list = FOLDER.resolve(profile + ".classpath");
    if (!Files.exists(list)) {
      maven("build-classpath", "-P" + profile, "-Dmdep.outputFile=" + list);
    }
    return List.of(Files.readString(list).split(":"));
  }

  /** The folder that holds a tarball's content. */
  static Path unpacked(String artifact, String version) throws IOException {
    Path folder = FOLDER.resolve(artifact + "-" + version);
    if (!Files.exists(folder)) {
      maven(
          "unpack",
          "-Dartifact=org.apache.hive:%s:%s:tar.gz:bin".formatted(artifact, version),
          "-DoutputDirectory=" + folder,
          "-DmarkersDirectory=" + folder);
    }
    return folder;
  }

  private static void maven(String goal, String... options) throws IOException {
    Path log = Files.createDirectories(FOLDER).resolve("maven.log");
    List<String> command =
        new ArrayList<>(
            List.of(
                "mvn",
                "-B",
                "-q",
                "-gs",
                ".mvn/central-only.xml",
                "-f",
                "tests/hive/pom.xml",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:" + goal));
    command.addAll(List.of(options));
    Process maven =
        new ProcessBuilder(command)
            .directory(Project.ROOT.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(maven.onExit().join().exitValue()).as(Files.readString(log)).isZero();
  }
}
