package dev.skep.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.FunctionCatalog.Draft;
import dev.skep.registry.FunctionCatalog.IfExists;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionCatalogTest {
  private static final QualifiedName F = new QualifiedName("default", "f");
  private static final QualifiedName G = new QualifiedName("default", "g");
  private static final InstantSource CLOCK = InstantSource.fixed(Instant.ofEpochSecond(1_000));

  @TempDir Path folder;
  private Catalog catalog;
  private FunctionCatalog functions;

  @BeforeEach
  void open() {
    catalog = Catalog.sqlite(folder.resolve("a catalog?.db"));
    functions = new FunctionCatalog(catalog, folder.resolve("store"), CLOCK);
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void everyChangeIsAVersion() throws IOException {
    functions.create(F, draft(F, "one"), IfExists.FAIL);
    functions.create(F, draft(F, "two"), IfExists.REPLACE);
    assertThat(functions.create(F, draft(F, "three"), IfExists.KEEP)).isEmpty();
    functions.rollBack(F, OptionalInt.empty(), "bob");
    functions.rollBack(F, OptionalInt.of(2), "cat");

    assertThat(functions.versions(F))
        .extracting(v -> v.number() + " " + v.resources().getFirst().name() + " " + v.createdBy())
        .containsExactly("1 one ann", "2 two ann", "3 one bob", "4 two cat");
    assertThat(functions.list()).extracting(FunctionInfo::name).containsExactly("default.f");
    assertThatThrownBy(() -> functions.rollBack(F, OptionalInt.of(5), "ann"))
        .hasMessageContaining("no version 5");
  }

  @Test
  void aFileGoesWithTheLastVersionThatNeedsIt() throws IOException {
    functions.create(F, draft(F, "shared"), IfExists.FAIL);
    functions.create(F, draft(F, "own"), IfExists.REPLACE);
    functions.create(G, draft(G, "shared"), IfExists.FAIL);
    functions.collect();
    assertThat(stored()).containsExactlyInAnyOrder(sha256("shared"), sha256("own"));

    functions.drop(F);
    functions.collect();
    assertThat(stored()).containsExactly(sha256("shared"));
  }

  @Test
  void aRunningStatementKeepsItsFiles() throws IOException {
    functions.create(F, draft(F, "content"), IfExists.FAIL);
    try (PinnedFunction pinned = functions.pin(F).orElseThrow()) {
      functions.drop(F);
      functions.collect();

      assertThat(stored()).isEmpty();
      assertThat(Channels.newInputStream(pinned.files().get(sha256("content"))))
          .hasContent("content");
    }
  }

  @Test
  void aFileThatCannotBeStoredChangesNothing() throws IOException {
    functions.create(F, draft(F, "one"), IfExists.FAIL);
    Draft draft = draft(F, "two");
    Files.delete(folder.resolve("two"));

    assertThatThrownBy(() -> functions.create(F, draft, IfExists.REPLACE))
        .hasMessageContaining("Cannot write to the file store");
    assertThat(functions.versions(F)).hasSize(1);
    assertThat(stored()).containsExactly(sha256("one"));
  }

  @Test
  void anotherCatalogLeavesTheseFilesAlone() throws IOException {
    functions.create(F, draft(F, "mine"), IfExists.FAIL);
    try (Catalog other = Catalog.sqlite(folder.resolve("other.db"))) {
      FunctionCatalog others = new FunctionCatalog(other, folder.resolve("store"), CLOCK);
      others.create(F, draft(F, "theirs"), IfExists.FAIL);
      others.drop(F);
      others.collect();
    }
    assertThat(stored()).containsExactly(sha256("mine"));
  }

  @Test
  void aLostFileIsNamed() throws IOException {
    functions.create(F, draft(F, "lost"), IfExists.FAIL);
    Files.move(folder.resolve("store"), folder.resolve("elsewhere"));

    assertThatThrownBy(() -> functions.pin(F)).hasMessageContainingAll(sha256("lost"), "default.f");
  }

  @Test
  void theLatestMigrationIsTheOneThatStartUpLooksFor() {
    String applied =
        catalog.read(
            handle ->
                handle
                    .select("SELECT version FROM schema_history ORDER BY installed_rank DESC")
                    .mapTo(String.class)
                    .first());
    assertThat(applied).isEqualTo(String.valueOf(Migrations.LATEST));
  }

  private Draft draft(QualifiedName name, String content) throws IOException {
    Path file = Files.writeString(folder.resolve(content), content);
    return new Draft(
        new FunctionInfo(name.toString(), FunctionInfo.Kind.SCALAR, "a.B", "", "", List.of()),
        List.of(new Resource(Resource.Kind.JAR, content, sha256(content), file.toString())),
        _ -> file,
        "ann");
  }

  private List<String> stored() throws IOException {
    try (Stream<Path> paths = Files.walk(folder.resolve("store"))) {
      return paths.filter(Files::isRegularFile).map(p -> p.getFileName().toString()).toList();
    }
  }

  private static String sha256(String content) {
    return Hashing.sha256().hashString(content, UTF_8).toString();
  }
}
