package dev.skep.tests.tables;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.skep.tests.SkepServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them give the clean file's rows, or a message that names the cause. */
class LoadDataTest {
  private static final String COMMAS = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
  private static final String TYPED = "(id int, name string, born date)" + COMMAS;
  private static final String STRINGS = "(id string, name string, born string)" + COMMAS;
  private static final String CSV =
      "(id int, name string, born date) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
  private static final String CLEAN = "1,Zoë,2001-02-03\n2,Bo,1999-12-31\n";
  private static final List<String> ROWS = List.of("1 | Zoë | 2001-02-03", "2 | Bo | 1999-12-31");

  private Connection connection;
  private Path folder;

  @BeforeEach
  void connect() throws Exception {
    connection = SkepServer.shared().connectToNewDatabase();
    folder = SkepServer.shared().newFolder();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void harmlessHabitsGiveTheCleanRows() throws Exception {
    run(
        connection,
        "CREATE TABLE t " + TYPED,
        "CREATE EXTERNAL TABLE e " + TYPED + " LOCATION '" + folder + "/e'");
    String messy = "\uFEFF" + CLEAN.replace("\n", "\r\n") + "\r\n\r\n";
    for (Path file :
        List.of(
            file("a.csv", messy),
            file("b.csv", CLEAN.strip()),
            Files.write(folder.resolve("c.csv.gz"), gzip(messy)))) {
      for (String table : List.of("t", "e")) {
        run(connection, "LOAD DATA LOCAL INPATH '" + file + "' OVERWRITE INTO TABLE " + table);
        assertThat(rows(connection, "SELECT * FROM " + table))
            .as("%s in %s", file, table)
            .isEqualTo(ROWS);
      }
    }
  }

  static Stream<Arguments> fixable() throws IOException {
    return Stream.of(
        arguments("line 1 is a header", TYPED, ("ID,Name,Born\n" + CLEAN).getBytes(UTF_8)),
        arguments("line 1 is a header", STRINGS, ("Nr,Who,When\n" + CLEAN).getBytes(UTF_8)),
        arguments(
            "line 1 is a title", CSV, ("People,,\n,,\nid,name,born\n" + CLEAN).getBytes(UTF_8)),
        arguments("line 3 has 'Total'", TYPED, (CLEAN + "Total,2,\n").getBytes(UTF_8)),
        arguments("separated by ';'", TYPED, CLEAN.replace(',', ';').getBytes(UTF_8)),
        arguments("separated by '\\t'", CSV, CLEAN.replace(',', '\t').getBytes(UTF_8)),
        arguments("line 1 is not valid UTF-8", TYPED, CLEAN.getBytes(ISO_8859_1)),
        arguments("encoding UTF-16", TYPED, CLEAN.getBytes(UTF_16)),
        arguments(
            "encoding UTF-8",
            TYPED + " TBLPROPERTIES ('serialization.encoding'='latin1')",
            CLEAN.getBytes(UTF_8)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fixable")
  void theStatementInTheRefusalFixesIt(String cause, String table, byte[] content)
      throws Exception {
    run(connection, "CREATE TABLE t " + table);
    Path file = Files.write(folder.resolve("people.csv"), content);
    assertThatThrownBy(() -> load(file))
        .hasMessageContainingAll(file.toString(), cause)
        .satisfies(
            refusal -> {
              Matcher fix = Pattern.compile("ALTER TABLE .*?\\)").matcher(refusal.getMessage());
              assertThat(fix.find()).isTrue();
              run(connection, fix.group());
            });
    load(file);
    assertThat(rows(connection, "SELECT * FROM t")).isEqualTo(ROWS);
  }

  static Stream<Arguments> misread() {
    String nested = "(a array<int>, m map<string,struct<d:date>>)";
    return Stream.of(
        arguments("line 3 has the quoted field '\"Li'", TYPED, CLEAN + "3,\"Li, Jo\",2000-01-01\n"),
        arguments("line 3 has 4 fields", STRINGS, CLEAN + "3,Li, Jo,2000-01-01\n"),
        arguments("line 3 ends within quotes", CSV, CLEAN + "3,\"Li\nJo\",2000-01-01\n"),
        arguments("line 3 is empty", TYPED, CLEAN + "\n" + CLEAN),
        arguments("line 3 has '1.234' for column id", TYPED, CLEAN + "1.234,Li,2000-01-01\n"),
        arguments(
            "line 3 has '3000000000' for column id", TYPED, CLEAN + "3000000000,Li,2000-01-01\n"),
        arguments("line 3 has '31-01-2000' for column born", TYPED, CLEAN + "3,Li,31-01-2000\n"),
        arguments("line 3 has '2001-02-30' for column born", TYPED, CLEAN + "3,Li,2001-02-30\n"),
        arguments("NULL DEFINED AS 'NULL'", TYPED, CLEAN + "3,Li,NULL\n"),
        arguments(
            "line 1 has 'name' as field 1",
            STRINGS + " TBLPROPERTIES ('skip.header.line.count'='1')",
            "name,id,born\n" + CLEAN),
        arguments("for column a", nested, "1\2x\1\n"),
        arguments("for column m", nested, "1\2\\N\1k\3soon\n"),
        arguments("STORED AS TEXTFILE", "(id int) STORED AS PARQUET", CLEAN),
        arguments("spreadsheet", "(line string)", "PK\3\4\0\0"),
        arguments("line 2", "(id int) STORED AS JSONFILE", "{\"id\":1}\n{\"id\":\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("misread")
  void aFileThatWouldBeMisreadIsRefusedAndKept(String cause, String table, String content)
      throws Exception {
    run(connection, "CREATE TABLE t " + table);
    Path file = file("people.csv", content);
    assertThatThrownBy(() -> run(connection, "LOAD DATA INPATH '" + file + "' INTO TABLE t"))
        .hasMessageContainingAll(file.toString(), cause);
    assertThat(file).exists();
    assertThat(row(connection, "SELECT count(*) FROM t")).isEqualTo("0");
  }

  @Test
  void valuesBecomeNullOnPurposeAndWithAWarning() throws Exception {
    run(
        connection,
        "CREATE TABLE t " + TYPED + " TBLPROPERTIES ('skep.load.unparsable.as.null'='true')");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "LOAD DATA LOCAL INPATH '" + file("a", "x,Li,soon\n4,Al\n") + "' INTO TABLE t");
      assertThat((Iterable<Throwable>) statement.getWarnings())
          .extracting(Throwable::getMessage)
          .satisfiesExactly(
              first -> assertThat(first).contains("fewer fields"),
              second -> assertThat(second).contains("2 values"));
    }
    assertThat(rows(connection, "SELECT * FROM t"))
        .containsExactly("NULL | Li | NULL", "4 | Al | NULL");
  }

  @Test
  void theLineIsRightInAFileThatIsCheckedInParts() throws Exception {
    run(connection, "CREATE TABLE t " + TYPED + " TBLPROPERTIES ('skip.header.line.count'='1')");
    Path file =
        file(
            "big.csv",
            "id,name,born\n"
                + CLEAN.repeat(300_000)
                + "x,Li,2000-01-01\n"
                + CLEAN.repeat(300_000)
                + "y\n");
    assertThatThrownBy(() -> load(file)).hasMessageContaining("line 600002 has 'x'");
  }

  @Test
  void foldersAndGlobsLoadAllOrNothingAndSourcesGoLast() throws Exception {
    run(
        connection,
        "CREATE TABLE t (id int, name string, born date) PARTITIONED BY (p int)" + COMMAS);
    Path good = file("a.csv", CLEAN);
    Path hidden = file("_notes.csv", "not data");
    Path bad = file("b.csv", "x\n");
    String move = "LOAD DATA INPATH '%s' INTO TABLE t PARTITION (p=1)";
    assertThatThrownBy(() -> run(connection, move.formatted(folder))).hasMessageContaining("b.csv");
    assertThat(good).exists();
    assertThat(rows(connection, "SHOW PARTITIONS t")).isEmpty();

    Files.writeString(bad, CLEAN);
    run(connection, move.formatted(folder + "/*.csv"));
    assertThat(row(connection, "SELECT count(*) FROM t WHERE p = 1")).isEqualTo("4");
    assertThat(List.of(good, bad, hidden)).filteredOn(Files::exists).containsExactly(hidden);
    assertThatThrownBy(() -> run(connection, move.formatted(good)))
        .hasMessageContainingAll("No files matching", "UPLOAD DATA");
  }

  @Test
  void aFileMayEndInThePartitionValues() throws Exception {
    run(
        connection,
        "CREATE TABLE t (id int, name string) PARTITIONED BY (batch int, born date)" + COMMAS);
    Path file = file("a.csv", CLEAN);
    assertThatThrownBy(() -> load(file)).hasMessageContainingAll("too few fields", "PARTITION (");
    run(connection, "LOAD DATA INPATH '" + file + "' INTO TABLE t PARTITION (batch=7)");
    assertThat(rows(connection, "SELECT id, name, born FROM t WHERE batch = 7 ORDER BY id"))
        .isEqualTo(ROWS);
    assertThat(rows(connection, "SHOW PARTITIONS t")).hasSize(2);
    assertThat(file).doesNotExist();
  }

  @Test
  void columnarFilesAreHeldToTheTable() throws Exception {
    for (String format : List.of("PARQUET", "ORC", "AVRO")) {
      Path written = folder.resolve(format);
      run(
          connection,
          "DROP TABLE t",
          "DROP TABLE wrong",
          "CREATE EXTERNAL TABLE from_%s STORED AS %s LOCATION '%s' AS SELECT 1 AS id, 'x' AS name"
              .formatted(format, format, written),
          "CREATE TABLE t (id bigint, name string) STORED AS " + format,
          "CREATE TABLE wrong (id int, name int) STORED AS " + format);
      load(written);
      assertThat(rows(connection, "SELECT * FROM t")).containsExactly("1 | x");
      assertThatThrownBy(
              () -> run(connection, "LOAD DATA LOCAL INPATH '" + written + "' INTO TABLE wrong"),
              format)
          .hasMessageContaining("Cannot load")
          .hasMessageNotContaining("stage-");
    }
  }

  @Test
  void noLinkLeadsIntoTheHome() throws Exception {
    run(connection, "CREATE TABLE t (line string)");
    Files.createSymbolicLink(
        folder.resolve("link"), SkepServer.shared().home().resolve("server.address"));
    assertThatThrownBy(() -> load(folder)).hasMessageContaining("Permission denied");
  }

  @Test
  void anUploadIsCheckedLikeAnyLoad() throws Exception {
    run(
        connection,
        "CREATE TABLE t " + TYPED,
        "UPLOAD DATA '" + file("a.csv", CLEAN) + "' INTO TABLE t");
    assertThatThrownBy(
            () ->
                run(
                    connection,
                    "UPLOAD DATA '" + file("b.csv", "x,y,z\n") + "' OVERWRITE INTO TABLE t"))
        .hasMessageContainingAll("b.csv", "line 1");
    assertThat(rows(connection, "SELECT * FROM t")).isEqualTo(ROWS);
  }

  private void load(Path path) throws SQLException {
    run(connection, "LOAD DATA LOCAL INPATH '" + path + "' INTO TABLE t");
  }

  private Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
