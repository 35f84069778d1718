package dev.skep.tests.deploy;

import static dev.skep.tests.deploy.Commands.installed;
import static dev.skep.tests.deploy.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/**
 * What the Dockerfile makes of the built package, in a folder that stands for the container's root.
 */
record Image(Path root) {
  static Image in(Path folder) throws IOException {
    assumeTrue(installed("tini") && installed("python3"), "tini or python3 is not installed");
    var image = new Image(folder);
    Path program = Files.createDirectories(folder.resolve("opt/skep"));
    Path archive =
        Project.ROOT.resolve("dist/target/skep-" + System.getProperty("skep.version") + ".tar.gz");
    succeed(
        new ProcessBuilder(
            "tar", "-xzf", "" + archive, "-C", "" + program, "--strip-components=1"));
    for (String copy : instructions("COPY")) {
      String[] words = copy.split(" ");
      Path target = Path.of(image.placed(words[words.length - 1]));
      if (copy.startsWith("docker/")) {
        Files.writeString(target, image.placed(Files.readString(Project.ROOT.resolve(words[0]))));
        assertThat(Project.ROOT.resolve(words[0])).isExecutable();
        assertThat(target.toFile().setExecutable(true)).isTrue();
      } else if (words[1].startsWith("/source/")) {
        Files.createDirectories(target.getParent());
        Project.copyFolder(Project.ROOT.resolve(words[1].substring("/source/".length())), target);
      }
    }
    return image;
  }

  /** The text with the container's folders replaced by this image's. */
  String placed(String text) {
    return text.replaceAll("/(opt/skep|opt/spark|run/secrets|tmp/spark-work)", root + "$0");
  }

  /** The image's variables under these. The home and the cache are left to the test's server. */
  Map<String, String> environment(Map<?, ?> given) throws IOException {
    Map<String, String> environment = new HashMap<>();
    for (String assignment : instructions("ENV")) {
      String[] parts = assignment.split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    given.forEach((name, value) -> environment.put("" + name, "" + value));
    String path = System.getProperty("java.home") + "/bin:" + System.getenv("PATH");
    environment.replaceAll((_, value) -> placed(value).replace("$PATH", path));
    environment.keySet().removeAll(List.of("SKEP_HOME", "SKEP_CACHE"));
    return environment;
  }

  /** A server that starts by the image's entry point. */
  SkepServer server(Map<String, String> environment) throws IOException {
    List<String> entryPoint = new Yaml().load(instructions("ENTRYPOINT").getLast());
    assertThat(instructions("CMD")).containsExactly("[\"server\"]");
    return SkepServer.unstarted(
        builder -> {
          builder.command().removeFirst();
          builder.command().addAll(0, entryPoint);
          builder.environment().putAll(environment);
          builder.environment().put("SKEP_CACHE", "off");
        });
  }

  /** The arguments of each instruction of this kind in the Dockerfile. */
  private static List<String> instructions(String kind) throws IOException {
    return Files.readAllLines(Project.ROOT.resolve("docker/Dockerfile")).stream()
        .filter(line -> line.startsWith(kind + " "))
        .map(line -> line.substring(kind.length() + 1))
        .toList();
  }
}
