package dev.skep.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.storage.PathPolicy.Access;
import dev.skep.storage.PathPolicy.Use;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathPolicyTest {
  private Path root;
  private Path home;
  private Path data;
  private PathPolicy policy;

  @BeforeEach
  void createHome(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
    home = Files.createDirectories(root.resolve("var/home"));
    data = Files.createDirectories(root.resolve("data"));
    Files.writeString(home.resolve("admin.password"), "x");
    policy =
        new PathPolicy(
            Map.of(
                home,
                Access.NONE,
                home.resolve("external"),
                Access.WRITE,
                data.resolve("key"),
                Access.NONE,
                root.resolve("program"),
                Access.READ),
            home.resolve("external"),
            "s3a://bucket/skep/warehouse");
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
            home + "/external",
            root + "/other/../var/./home/",
            root + "/link/admin.password",
            root + "/link/new",
            root + "/dangling/below",
            "file:" + home,
            "FILE://" + home,
            "file://localhost" + home,
            Path.of("").toAbsolutePath().relativize(home).toString())) {
      assertThatThrownBy(() -> policy.check(name, Use.READ), name)
          .hasMessageContaining("inside the server's home");
    }
  }

  @Test
  void refusesToOverwriteWhatIsProtectedOrHoldsIt() throws IOException {
    Files.createSymbolicLink(root.resolve("above"), home.getParent());
    for (String name :
        List.of("/", root + "/var", root + "/above", "" + data, home + "/external/a.db")) {
      assertThat(policy.check(name, Use.READ)).isEqualTo("file:" + name);
      assertThatThrownBy(() -> policy.check(name, Use.OVERWRITE))
          .hasMessageContaining("cannot be overwritten");
    }
    assertThat(policy.allows(home + "2", Use.OVERWRITE)).isTrue();
    assertThat(policy.allows(home + "/external/a.db/t", Use.OVERWRITE)).isTrue();
    assertThat(policy.allows(root + "/program", Use.READ_ALL)).isTrue();
    assertThatThrownBy(() -> policy.check(root + "/program/new", Use.WRITE))
        .hasMessageContaining("read-only");
  }

  @Test
  void refusesEverySpellingOfARemoteWarehouse() {
    for (String name :
        List.of(
            "s3://bucket/skep/warehouse/f",
            "S3N://BUCKET/skep//x/../warehouse",
            "s3a://u@bucket:1/skep/warehouse")) {
      assertThatThrownBy(() -> policy.check(name, Use.READ)).hasMessageContaining("warehouse");
    }
    assertThat(policy.check("s3://bucket/skep/", Use.WRITE)).isEqualTo("s3a://bucket/skep");
    assertThat(policy.allows("s3a://bucket/skep", Use.OVERWRITE)).isFalse();
  }

  @Test
  void aTablesFolderLeadsToNothingHidden() throws IOException {
    Files.writeString(data.resolve("key"), "secret");
    Files.writeString(data.resolve("rows"), "1");
    Stores stores = new Stores(new LocalStore(), Map.of()).under(policy);
    assertThat(stores.dataFiles("file:" + data, () -> {}))
        .map(FolderStore.Entry::name)
        .containsExactly("rows");

    Files.createSymbolicLink(data.resolve("link"), home.resolve("admin.password"));
    assertThatThrownBy(() -> stores.dataFiles("file:" + data, () -> {}))
        .hasMessageContaining("hidden path");
    assertThatThrownBy(() -> stores.dataFiles("file:" + home, () -> {}))
        .hasMessageContaining("hidden path");
  }

  @Test
  void followsAHiddenLinkToWhereItNowLeads() throws IOException {
    Path rotated = Files.writeString(root.resolve("rotated"), "secret");
    Files.createSymbolicLink(data.resolve("key"), rotated);
    policy.refresh();
    assertThat(policy.allows(rotated.toString(), Use.READ)).isFalse();
  }

  @Test
  void takesALocationLiterally() {
    assertThat(policy.check(root + "/a b/100%/", Use.READ)).isEqualTo("file:" + root + "/a b/100%");
    assertThat(policy.check("file://" + root + "/p=a%2Fb", Use.READ))
        .isEqualTo("file:" + root + "/p=a%2Fb");
    assertThat(policy.check("hdfs://node:8020/a b", Use.READ)).isEqualTo("hdfs://node:8020/a b");
  }

  @Test
  void leavesWhatIsUnsaidToTheDefaultFileSystem() {
    assertThat(List.of("/a", "a", "hdfs:///a", "hdfs://other/a", "file:/a"))
        .map(name -> Uris.qualified(name, "hdfs://node:8020/", "ann"))
        .containsExactly(
            "hdfs://node:8020/a",
            "hdfs://node:8020/user/ann/a",
            "hdfs://node:8020/a",
            "hdfs://other/a",
            "file:/a");
    assertThat(Uris.qualified("a", "file:///", "ann")).isEqualTo("a");
  }

  @Test
  void refusesWhatItCannotResolve() throws IOException {
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    assertThatThrownBy(() -> policy.check(root + "/loop", Use.READ)).hasMessageContaining("links");
    assertThatThrownBy(() -> policy.check("har://" + home, Use.READ)).hasMessageContaining("har");
    assertThatThrownBy(() -> policy.check("file://data/x", Use.READ))
        .hasMessageContaining("file:///");
    assertThatThrownBy(() -> policy.check(" ", Use.READ)).hasMessageContaining("empty");
  }
}
