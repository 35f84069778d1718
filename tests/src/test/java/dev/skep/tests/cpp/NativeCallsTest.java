package dev.skep.tests.cpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import dev.skep.tests.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What native functions receive, and what becomes of their results and failures. */
class NativeCallsTest {
  private static Path folder;
  private static Path library;
  private static Connection session;

  @BeforeAll
  static void start() throws Exception {
    folder = SkepServer.shared().newFolder();
    library = Compiler.fixture("functions", folder.resolve("functions.so"), "-O1");
    session = SkepServer.shared().connectToNewDatabase();
    Sql.run(
        session,
        "CREATE TABLE n AS SELECT i FROM (SELECT posexplode(split(space(19999), ' ')) AS (i, s)) t");
  }

  @AfterAll
  static void stop() throws SQLException {
    if (session != null) {
      session.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          boolean | true, false
          tinyint | -128, 127
          smallint | -32768, 32767
          int | -2147483648, 2147483647
          bigint | '-9223372036854775808', 9223372036854775807
          float | -1.5, 'NaN'
          double | -1e300, 0.1
          string | '', 'größer als zwölf Bytes'
          binary | '', 'bytes'
          date | '0001-01-01', '9999-12-31'
          timestamp | '1969-12-31 23:59:59.999999999', '9999-12-31 01:02:03'
          decimal(9,2) | -9999999.99, 1.5
          decimal(18,4) | -99999999999999.9999, 0
          decimal(38,10) | '-9999999999999999999999999999.9999999999', '12345678901234567890.5'
          """)
  void everyTypeComesBackAsItWent(String type, String pair) throws SQLException {
    create("FUNCTION same(%s) RETURNS %s".formatted(type, type), "SYMBOL='Same'");
    List<String> values = List.of(pair.split(", "));
    String query =
        "SELECT %%s FROM (SELECT i, CASE i WHEN 0 THEN CAST(%2$s AS %1$s) WHEN 1 THEN CAST(%3$s AS %1$s) END AS v FROM n WHERE i < 3) t ORDER BY i"
            .formatted(type, values.getFirst(), values.getLast());
    assertThat(Sql.rows(session, query.formatted("i, same(v)")))
        .isEqualTo(Sql.rows(session, query.formatted("i, v")))
        .containsOnlyOnce("2 | NULL");
    Sql.run(session, "DROP TEMPORARY FUNCTION same");
  }

  @Test
  void fieldsHoldWhatImpalaWouldPutThere() throws SQLException {
    create(
        "FUNCTION fields(BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE, TIMESTAMP, DECIMAL(5,2)) RETURNS STRING",
        "SYMBOL='Fields'");
    assertThat(
            Sql.row(
                session,
                "SELECT fields(true, -2, 3, 4, 5, 3.5, 4, '1970-01-10', '1970-01-02 00:00:01.5', -1.5)"))
        .isEqualTo("1;-2;3;4;5;7;8;9;2440589;1500000000;-150;2;");
    assertThatThrownBy(
            () -> Sql.row(session, "SELECT fields(true, 200, 3, 4, 5, 6, 7, NULL, NULL, 1)"))
        .hasMessageContainingAll("No matching signature", "fields(boolean, tinyint");
  }

  @Test
  void variableArgumentsArriveAsAnArray() throws SQLException {
    create("FUNCTION joined(STRING, INT...) RETURNS STRING", "SYMBOL='Join'");
    assertThat(
            Sql.row(session, "SELECT joined('-', i), joined('+', 1, NULL, i) FROM n WHERE i = 7"))
        .isEqualTo("7 | 1+?+7");
  }

  @Test
  void errorsAndWarningsReachTheClient() throws SQLException {
    create("FUNCTION bit_at(BIGINT, INT) RETURNS TINYINT", "SYMBOL='bits::GetBit'");
    assertThat(Sql.row(session, "SELECT sum(bit_at(i, 0)) FROM n")).isEqualTo("10000");
    assertThatThrownBy(() -> Sql.row(session, "SELECT sum(bit_at(1, i)) FROM n"))
        .hasMessageContaining("Function bit_at (bits::GetBit) failed: there are only 64 bits");
    try (Statement statement = session.createStatement()) {
      Sql.rows(statement.executeQuery("SELECT sum(bit_at(i, -1)) FROM n"));
      assertThat((Throwable) statement.getWarnings())
          .hasMessageContaining("bit_at: a negative position");
    }
  }

  @Test
  void bothScopesArePreparedAndClosed() throws Exception {
    create(
        "FUNCTION prepared(STRING, INT) RETURNS STRING",
        "SYMBOL='Prepared' PREPARE_FN='Open' CLOSE_FN='Close'");
    Path log = folder.resolve("closed");
    assertThat(Sql.row(session, "SELECT DISTINCT prepared('%s', i) FROM n".formatted(log)))
        .isEqualTo(Sql.row(session, "SELECT current_user()") + " ready 2");
    assertThat(Files.readString(log)).matches("(10)+");
    assertThatThrownBy(() -> Sql.rows(session, "SELECT prepared(string(i), i) FROM n"))
        .hasMessageContaining("the path must be constant");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aSegfaultOrAnExceptionCostsOneStatement(int how) throws SQLException {
    create("FUNCTION misbehave(INT) RETURNS INT", "SYMBOL='Misbehave'");
    assertThatThrownBy(() -> Sql.rows(session, "SELECT misbehave(i) FROM n WHERE i = " + how))
        .hasMessageContainingAll("function misbehave", "native code");
    assertThat(Sql.row(session, "SELECT misbehave(0)")).isEqualTo("0");
  }

  @Test
  void aggregatesAgreeWithTheBuiltIns() throws SQLException {
    create("AGGREGATE FUNCTION total(BIGINT) RETURNS BIGINT", "UPDATE_FN='SumUpdate'");
    create("AGGREGATE FUNCTION top(STRING) RETURNS STRING", "UPDATE_FN='greatest_update'");
    create(
        "AGGREGATE FUNCTION bytes(STRING) RETURNS INT INTERMEDIATE STRING",
        "INIT_FN='Begin' UPDATE_FN='Append' MERGE_FN='Append' SERIALIZE_FN='Pack' FINALIZE_FN='Count'");
    String own = "total(i)%1$s, top(string(i))%1$s, bytes(string(i))%1$s";
    String builtIn = "sum(i)%1$s, max(string(i))%1$s, sum(length(string(i)))%1$s";
    for (String from : List.of("n", "n GROUP BY i % 700", "n GROUP BY ROLLUP (i % 3, i % 2)")) {
      assertSameRows(own.formatted(""), builtIn.formatted(""), from);
    }
    String window = " OVER (ORDER BY i ROWS 2 PRECEDING)";
    assertSameRows(own.formatted(window), builtIn.formatted(window), "n WHERE i < 50");
    assertThat(Sql.row(session, "SELECT " + own.formatted("") + " FROM n WHERE i < 0"))
        .isEqualTo("NULL | NULL | 0");
    assertThat(Sql.row(session, "SELECT total(DISTINCT i % 4) FROM n")).isEqualTo("6");
  }

  @Test
  void theExampleRuns() throws IOException, SQLException {
    Path example = Project.ROOT.resolve("examples/native");
    Path built =
        Compiler.build(
            example.resolve("functions.cc"),
            folder.resolve("libfunctions.so"),
            "-O2",
            "-Wextra",
            "-std=c++98",
            "-fvisibility=hidden",
            "-s");
    String script = Files.readString(example.resolve("functions.sql")).strip();
    Sql.run(session, script.replaceFirst("libfunctions.so", built.toString()).split(";"));
    assertThat(Sql.row(session, "SELECT mask_digits('card 4711')")).isEqualTo("card ####");
    assertThat(Sql.row(session, "SELECT round(geometric_mean(i), 9) FROM n WHERE i IN (2, 8)"))
        .isEqualTo("4.0");
  }

  private static void assertSameRows(String own, String builtIn, String from) throws SQLException {
    assertThat(Sql.rows(session, "SELECT " + own + " FROM " + from))
        .containsExactlyInAnyOrderElementsOf(
            Sql.rows(session, "SELECT " + builtIn + " FROM " + from));
  }

  private static void create(String head, String symbols) throws SQLException {
    Sql.run(session, "CREATE TEMPORARY %s LOCATION '%s' %s".formatted(head, library, symbols));
  }
}
