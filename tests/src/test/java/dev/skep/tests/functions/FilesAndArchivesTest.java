package dev.skep.tests.functions;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FilesAndArchivesTest {
  private final SkepServer server = SkepServer.shared();
  private Connection connection;
  private Path folder;

  @BeforeEach
  void connect() throws Exception {
    connection = server.connectToNewDatabase();
    folder = server.newFolder();
    run(
        connection,
        "CREATE FUNCTION probe AS 'loading.Probe' USING JAR '" + Fixtures.jar("loading") + "'");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void archivesAndFoldersArePlacedUnderTheirNames() throws Exception {
    Path zip = Zips.write(folder.resolve("words.zip"), "inner/word.txt", "zipped");
    Path plain = Files.createDirectories(folder.resolve("my words"));
    Files.writeString(plain.resolve("word.txt"), "plain");
    run(
        connection,
        "ADD ARCHIVES " + zip + " file://" + zip + "#alias",
        "ADD FILE '" + plain + "'");

    assertThat(probe("list", ".")).isEqualTo("[alias, my words, words.zip]");
    assertThat(probe("read", "words.zip/inner/word.txt")).isEqualTo("zipped");
    assertThat(probe("resource", "/alias/inner/word.txt")).isEqualTo("zipped");
    assertThat(probe("read", "my words/word.txt")).isEqualTo("plain");
    assertThat(rows(connection, "LIST ARCHIVES")).containsExactly(zip.toString(), zip + "#alias");
    assertThat(rows(connection, "LIST FILES")).containsExactly(plain.toString());

    run(connection, "DELETE ARCHIVE file:" + zip, "DELETE FILES");
    assertThat(probe("list", ".")).isEqualTo("[alias]");
  }

  @Test
  void whatAFunctionWritesIsGoneByTheNextStatement() throws Exception {
    Path file = Files.writeString(folder.resolve("word.txt"), "as it was");
    Path zip = Zips.write(folder.resolve("words.zip"), "word.txt", "as it was");
    run(connection, "ADD FILE " + file, "ADD ARCHIVE " + zip);

    for (String name : new String[] {"word.txt", "words.zip/word.txt", "words.zip/new", "new"}) {
      assertThat(probe("write", name)).isEqualTo("written");
      assertThat(probe("read", "word.txt")).isEqualTo("as it was");
      assertThat(probe("read", "words.zip/word.txt")).isEqualTo("as it was");
      assertThat(probe("list", ".")).isEqualTo("[word.txt, words.zip]");
      assertThat(probe("list", "words.zip")).isEqualTo("[word.txt]");
    }
  }

  @Test
  void aRefusedResourceAddsNothing() throws Exception {
    Path good = Zips.write(folder.resolve("good.zip"), "a", "a");
    Path bad = Zips.write(folder.resolve("bad.zip"), "../outside", "a");

    assertThatThrownBy(() -> run(connection, "ADD ARCHIVES " + good + " " + bad))
        .hasMessageContainingAll("bad.zip", "../outside", "escapes");
    assertThatThrownBy(() -> run(connection, "ADD FILE " + server.home().resolve("catalog.db")))
        .hasMessageContaining("server's home");
    assertThatThrownBy(() -> run(connection, "ADD JAR " + folder)).hasMessageContaining("a folder");
    assertThat(rows(connection, "LIST ARCHIVES")).isEmpty();
    assertThat(copiesOf(good)).isZero();
  }

  @Test
  void twoFunctionsWithDifferentFilesOfOneNameAreBothNamed() throws Exception {
    for (String name : new String[] {"first", "second"}) {
      Path file = Files.writeString(server.newFolder().resolve("word.txt"), name);
      run(
          connection,
          "CREATE FUNCTION %s_f AS 'loading.Probe' USING JAR '%s', FILE '%s'"
              .formatted(name, Fixtures.jar("loading"), file));
      assertThat(row(connection, "SELECT " + name + "_f('read', 'word.txt')")).isEqualTo(name);
    }
    assertThatThrownBy(() -> row(connection, "SELECT first_f('', ''), second_f('', '')"))
        .hasMessageContainingAll("word.txt", "first_f", "second_f");
  }

  @Test
  void copiesGoWithTheirOwners() throws Exception {
    Path file = Files.writeString(folder.resolve("word.txt"), UUID.randomUUID().toString());
    run(connection, "ADD FILE " + file);
    assertThat(probe("list", ".")).isEqualTo("[word.txt]");
    assertThat(copiesOf(file)).isPositive();
    connection.close();
    Await.until("the session's copies are gone", () -> copiesOf(file) == 0);

    connection = server.connectToNewDatabase();
    run(
        connection,
        "CREATE FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.UDFAscii' USING FILE '" + file + "'");
    assertThat(copiesOf(file)).isPositive();
    run(connection, "DROP FUNCTION f");
    connection.close();
    Await.until("the store's copy is gone", () -> copiesOf(file) == 0);
  }

  private String probe(String action, String name) throws SQLException {
    return row(connection, "SELECT probe('" + action + "', '" + name + "')");
  }

  /** How many files in the home are named after this one's content. */
  private long copiesOf(Path file) throws Exception {
    byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
    String sha256 = HexFormat.of().formatHex(digest);
    return Project.filesUnder(server.home(), "").stream()
        .filter(path -> path.toString().contains(sha256))
        .count();
  }
}
