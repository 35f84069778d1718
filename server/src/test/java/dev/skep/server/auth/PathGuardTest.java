package dev.skep.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathGuardTest {
  @TempDir Path root;
  private Path home;
  private PathGuard guard;

  @BeforeEach
  void createHome() throws IOException {
    home = Files.createDirectories(root.resolve("var/home"));
    Files.writeString(home.resolve("admin.password"), "x");
    guard = new PathGuard(List.of(home));
  }

  @Test
  void refusesEverySpellingOfTheHome() throws IOException {
    Files.createSymbolicLink(root.resolve("link"), home);
    Files.createSymbolicLink(root.resolve("dangling"), Path.of("var/home/not/yet"));
    for (String name :
        List.of(
            home.toString(),
            home + "/admin.password",
            home + "/new/folder",
            root + "/other/../var/./home/",
            root + "/link/admin.password",
            root + "/link/new",
            root + "/dangling/below",
            "file:" + home,
            "FILE://" + home,
            "file://localhost" + home,
            "file://" + root + "/var/%68ome",
            Path.of("").toAbsolutePath().relativize(home).toString())) {
      assertThatThrownBy(() -> guard.check(name, false), name)
          .hasMessageContaining("inside the server's home");
    }
  }

  @Test
  void refusesToOverwriteAFolderThatHoldsTheHome() throws IOException {
    Files.createSymbolicLink(root.resolve("above"), home.getParent());
    for (String name : List.of("/", root + "/var", root + "/above")) {
      assertThat(guard.check(name, false).getScheme()).isEqualTo("file");
      assertThatThrownBy(() -> guard.check(name, true))
          .hasMessageContaining("cannot be overwritten");
    }
    assertThat(guard.check(home + "2", true).getPath()).isEqualTo(home + "2");
  }

  @Test
  void takesALocationLiterally() {
    assertThat(guard.checkLocation(root + "/a b/100%/", false))
        .isEqualTo("file:" + root + "/a b/100%");
    assertThat(guard.checkLocation("file://" + root + "/p=a%2Fb", false))
        .isEqualTo("file:" + root + "/p=a%2Fb");
    assertThat(guard.checkLocation("hdfs://node:8020/a b", false))
        .isEqualTo("hdfs://node:8020/a b");
    assertThat(guard.check("file://" + root + "/a%20b.jar", false).getPath()).endsWith("/a b.jar");
  }

  @Test
  void refusesWhatItCannotResolve() throws IOException {
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    assertThatThrownBy(() -> guard.check(root + "/loop", false)).hasMessageContaining("links");
    assertThatThrownBy(() -> guard.check("har://" + home, false)).hasMessageContaining("har");
    assertThatThrownBy(() -> guard.check("file://data/x", false)).hasMessageContaining("file:///");
    assertThatThrownBy(() -> guard.check(" ", false)).hasMessageContaining("empty");
  }
}
