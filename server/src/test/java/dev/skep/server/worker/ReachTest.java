package dev.skep.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.storage.PathPolicy.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReachTest {
  private Path root;
  private Path home;
  private Path data;
  private Reach reach;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
    home = root.resolve("home");
    Files.createDirectories(home.resolve("warehouse"));
    data = Files.createDirectory(root.resolve("data"));
    Files.createSymbolicLink(root.resolve("link"), home);
    reach = new Reach(Map.of(home, Access.NONE, home.resolve("warehouse"), Access.READ_UNLISTED));
  }

  @Test
  void allowsWhatIsBesideAHiddenFolderButNothingAboveIt() {
    assertThat(reach.rules().keySet())
        .noneMatch(home::startsWith)
        .doesNotContain(root.resolve("link"));
    assertThat(reach.rules())
        .containsEntry(data, Access.WRITE)
        .containsEntry(home.resolve("warehouse"), Access.READ_UNLISTED);
  }

  @Test
  void missesOnlyWhatAFreshWorkerWouldReach() throws IOException {
    Path later = Files.createDirectory(root.resolve("later"));
    assertThat(reach.isOutdated()).isTrue();
    Files.createSymbolicLink(data.resolve("shortcut"), later);
    assertThat(reach.misses(later.resolve("not/yet"))).isTrue();
    assertThat(reach.misses(data.resolve("shortcut"))).isTrue();
    assertThat(reach.misses(Files.createDirectory(data.resolve("later")))).isFalse();
    assertThat(reach.misses(Files.createFile(home.resolve("secret")))).isFalse();
    assertThat(reach.misses(root.resolve("absent"))).isFalse();
    assertThat(reach.misses(root)).isFalse();
  }

  @Test
  void findsThePathsInAText() {
    assertThat(
            NamedPaths.in(
                "SELECT a/b, f('/x/y.txt') FROM t LOCATION 'file:///d/e' USING 'sh /s.sh' 'hdfs://h/p'"))
        .containsExactly(Path.of("/x/y.txt"), Path.of("/d/e"), Path.of("/s.sh"));
  }
}
