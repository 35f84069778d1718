package dev.skep.tests.cpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Creating, replacing and dropping native functions, and the libraries that are refused. */
class NativeStatementsTest {
  private Path library;
  private Connection session;

  @BeforeEach
  void connect() throws Exception {
    library = SkepServer.shared().newFolder().resolve("lib.so");
    session = SkepServer.shared().connectToNewDatabase();
  }

  @AfterEach
  void disconnect() throws SQLException {
    session.close();
  }

  @Test
  void aRebuiltLibraryIsANewVersion() throws Exception {
    Compiler.fixture("version", library, "-DVERSION=1");
    create("FUNCTION old() RETURNS INT", "SYMBOL='_Z7VersionPN10impala_udf15FunctionContextE'");
    create("FUNCTION f() RETURNS INT", "SYMBOL='Version'");
    Compiler.fixture("version", library, "-DVERSION=2");
    assertThat(Sql.row(session, "SELECT f()")).isEqualTo("1");
    create("OR REPLACE FUNCTION f() RETURNS INT", "SYMBOL='Version'");
    Files.delete(library);
    assertThat(Sql.row(session, "SELECT old(), f()")).isEqualTo("1 | 2");
    assertThat(
            Sql.rows(session, "SHOW FUNCTIONS IN " + Sql.row(session, "SELECT current_database()")))
        .contains("INT | f() | NATIVE | true");
    Sql.run(session, "ALTER FUNCTION f ROLLBACK");
    assertThat(Sql.row(session, "SELECT f()")).isEqualTo("1");
  }

  @Test
  void aMissListsWhatIsNear() throws Exception {
    Compiler.fixture("version", library, "-DVERSION=1");
    assertThatThrownBy(() -> create("FUNCTION f() RETURNS INT", "SYMBOL='Verison'"))
        .hasMessageContainingAll(
            "SYMBOL='Verison' was not found in lib.so", "Version(FunctionContext*)");
    assertThatThrownBy(() -> create("FUNCTION f(INT) RETURNS INT", "SYMBOL='Version'"))
        .hasMessageContainingAll("takes (FunctionContext*, IntVal*)", "Version(FunctionContext*)");
    assertThatThrownBy(() -> Sql.row(session, "SELECT f()"))
        .hasMessageContaining("Invalid function");
  }

  @Test
  void aLibraryFromImpalaLoadsIfItLeavesTheContextAlone() throws Exception {
    Compiler.fixture("foreign", library, "-DCALL=");
    create("FUNCTION f() RETURNS INT", "SYMBOL='Seven'");
    assertThat(Sql.row(session, "SELECT f()")).isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource({
    "context->SetError(0), built against Impala's own header",
    "Elsewhere(), undefined symbol: _Z9Elsewherev"
  })
  void aLibraryThatNeedsMoreIsRefused(String call, String reason) throws Exception {
    Compiler.fixture("foreign", library, "-DCALL=" + call);
    assertRefused(reason);
  }

  @Test
  void aFileThatCannotRunHereIsRefused() throws Exception {
    byte[] bytes = Files.readAllBytes(Compiler.fixture("foreign", library, "-DCALL="));
    Files.write(library, Arrays.copyOf(bytes, bytes.length / 2));
    assertRefused("cut short");
    bytes[18] = 21;
    Files.write(library, bytes);
    assertRefused("built for another processor");
    Files.writeString(library, "int main() {}");
    assertRefused("not a shared library");
  }

  private void assertRefused(String reason) {
    assertThatThrownBy(() -> create("FUNCTION f() RETURNS INT", "SYMBOL='Seven'"))
        .hasMessageContainingAll("Cannot load lib.so", reason);
  }

  private void create(String head, String symbols) throws SQLException {
    Sql.run(session, "CREATE %s LOCATION '%s' %s".formatted(head, library, symbols));
  }
}
