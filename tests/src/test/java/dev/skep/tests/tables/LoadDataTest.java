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

  static Stream<Arguments> saved() {
    String header = "ID,Name,Born\n";
    return Stream.of(
        arguments("a header in line 1", TYPED, header + CLEAN),
        arguments("a header in line 1", TYPED, "Nr,Who,When\n" + CLEAN),
        arguments("rows from line 4", CSV, "People,,\n,,\n" + header + CLEAN),
        arguments("separated by ';'", STRINGS, CLEAN.replace(',', ';')),
        arguments("separated by '\\t'", CSV, CLEAN.replace(',', '\t')),
        arguments("and blanks", TYPED, CLEAN.replace(",", ", ")),
        arguments(
            "quoted values; blank rows left out",
            TYPED,
            "\"1\",\"Zoë\",2001-02-03\r\n\n \n2,Bo,1999-12-31\r,,"),
        arguments(
            "the field 'note'",
            STRINGS + " TBLPROPERTIES ('skip.header.line.count'='1')",
            "born,note,name,id\n2001-02-03,,Zoë,1\n1999-12-31,x,Bo,2\n"),
        arguments("month first in born", TYPED, "1,Zoë,2/3/2001\n2.0,Bo,12/31/1999\n"),
        arguments("day first in born", TYPED, "1,Zoë,03/02/2001\n2,Bo,31/12/1999\n"),
        arguments("dates in born", TYPED, "1,Zoë,3.2.2001\n2,Bo,\"Dec 31, 1999\"\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("saved")
  void theOneReadingThatFitsIsLoadedWithANotice(String notice, String table, String content)
      throws Exception {
    run(connection, "CREATE TABLE t " + table);
    try (Statement statement = connection.createStatement()) {
      statement.execute("LOAD DATA LOCAL INPATH '" + file("a.csv", content) + "' INTO TABLE t");
      assertThat(statement.getWarnings().getMessage()).contains(notice);
    }
    assertThat(rows(connection, "SELECT * FROM t")).isEqualTo(ROWS);
  }

  @Test
  void keptAndRewrittenFilesCommitTogetherAndAreHeldToConstraints() throws Exception {
    String elsewhere = SkepServer.shared().newFolder().toString();
    run(
        connection,
        "CREATE TABLE t (id int NOT NULL, name string, born date)" + COMMAS,
        "CREATE EXTERNAL TABLE e " + TYPED + " LOCATION '" + elsewhere + "'");
    file("a.csv", CLEAN.lines().findFirst().orElseThrow());
    Files.writeString(folder.resolve("b.csv"), "2\tBo\t31.12.1999\n", UTF_16);
    for (String table : List.of("t", "e", "e")) {
      run(connection, "LOAD DATA LOCAL INPATH '" + folder + "' OVERWRITE INTO TABLE " + table);
      assertThat(rows(connection, "SELECT * FROM " + table + " ORDER BY id")).isEqualTo(ROWS);
    }
    assertThatThrownBy(() -> load(file("c.csv", ";Li;\n"))).hasMessageContaining("NOT NULL");
  }

  @Test
  void rewritingKeepsEveryCharacterAndDigit() throws Exception {
    run(
        connection,
        "CREATE TABLE t (s string, n decimal(30,2), a array<int>, ts timestamp, b boolean) PARTITIONED BY (p int)"
            + COMMAS
            + " COLLECTION ITEMS TERMINATED BY ':'");
    load(
        file(
            "a.csv",
            "\"a\\n\1\"\"\n;\";1.234.567.890.123.456.789,5;1:\\N;2024-01-31T10:00:00.123456789+05:30;yes;7\n;n/a;;1/31/2024 1:05 PM;;7\n"));
    assertThat(rows(connection, "SELECT hex(s), n, a, cast(ts AS string), b, p FROM t"))
        .containsExactly(
            "615C6E01220A3B | 1234567890123456789.50 | [1,null] | 2024-01-31 04:30:00.123456789 | true | 7",
            " | NULL | [] | 2024-01-31 13:05:00 | NULL | 7");
  }

  @Test
  void theSettingLoadsAsHiveDoes() throws Exception {
    run(connection, "CREATE TABLE t " + TYPED, "SET skep.load.check=false");
    load(file("a.csv", "id,\"name\",born\n"));
    assertThat(rows(connection, "SELECT * FROM t")).containsExactly("NULL | \"name\" | NULL");
  }

  @Test
  void aCsvFileGivesTheNarrowestTypesThatLoseNothing() throws Exception {
    Path file =
        file(
            "a.csv",
            "Report, final\n\nBig;Unit Price;ok;on;at;zip;open;big\n5000000000;1,5;TRUE;29.02.2024;2024-02-29 10:00:00;007;01/02/2024;1\n1;1.200;false;;;1;;2\n");
    run(connection, "CREATE TABLE t LIKE FILE CSV '" + file + "'");
    load(file);
    assertThat(columns("t"))
        .isEqualTo(
            "big bigint, unit_price double, ok boolean, on date, at timestamp, zip string, open string, big_8 int");
    assertThat(rows(connection, "SELECT unit_price FROM t")).containsExactly("1.5", "1200.0");
    String headless = "CREATE TABLE u LIKE FILE CSV '" + file("b.csv", CLEAN) + "'";
    assertThatThrownBy(() -> run(connection, headless)).hasMessageContaining("may be a row");
    run(connection, headless + " TBLPROPERTIES ('skip.header.line.count'='0')");
    assertThat(columns("u")).isEqualTo("c1 int, c2 string, c3 date");
  }

  @Test
  void filesThatDescribeThemselvesGiveTheirColumns() throws Exception {
    for (String format : List.of("PARQUET", "ORC", "JSON")) {
      Path written = folder.resolve(format);
      run(
          connection,
          "DROP TABLE t",
          "CREATE EXTERNAL TABLE from_%s STORED AS %s LOCATION '%s' AS SELECT 1L AS id, array(named_struct('d', date '2024-01-31', 's', 'x')) AS items"
              .formatted(format, format.replace("JSON", "JSONFILE"), written),
          "CREATE TABLE t LIKE FILE %s '%s'".formatted(format, written));
      load(written);
      assertThat(columns("t"))
          .as(format)
          .isEqualTo("id bigint, items array<struct<d:date,s:string>>");
      assertThat(row(connection, "SELECT id, items[0].d FROM t")).isEqualTo("1 | 2024-01-31");
    }
  }

  private String columns(String table) throws SQLException {
    return String.join(
        ", ",
        rows(connection, "DESCRIBE " + table).stream()
            .map(row -> row.replaceFirst("(.*?) \\| (.*?) \\|.*", "$1 $2"))
            .toList());
  }

  static Stream<Arguments> fixable() throws IOException {
    return Stream.of(
        arguments(
            "line 1 may be a row or a header", STRINGS, ("Nr,Who,When\n" + CLEAN).getBytes(UTF_8)),
        arguments("line 3 has 'Total'", TYPED, (CLEAN + "Total,2,\n").getBytes(UTF_8)),
        arguments("line 1 is not valid UTF-8", TYPED, CLEAN.getBytes(ISO_8859_1)),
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
        arguments("line 3 has 4 fields", STRINGS, CLEAN + "3,Li, Jo,2000-01-01\n"),
        arguments("line 3 opens a quote", TYPED, CLEAN + "3,\"Li,2000-01-01\n" + CLEAN),
        arguments("line 6 has 'soon'", TYPED, CLEAN + "3,\"Li\nJo\",\n\n4,Al,soon\n"),
        arguments("line 3 has '1.234' for column id", TYPED, CLEAN + "1.234,Li,2000-01-01\n"),
        arguments(
            "'1,234' for column n, which is ambiguous",
            "(n double, s string)" + COMMAS,
            "\"1,234\",a\n"),
        arguments("'01/02/2000' for column born, which is ambiguous", TYPED, "3,Li,01/02/2000\n"),
        arguments("'a;b|c' fits the table with", "(x string, y string)" + COMMAS, "a;b|c\n"),
        arguments("'1.5x' for column n", "(n double)", "1.5x\n"),
        arguments("line 1 may be a row", "(x string, y string)" + COMMAS, "a,b\nx,y\n"),
        arguments(
            "line 3 has '3000000000' for column id", TYPED, CLEAN + "3000000000,Li,2000-01-01\n"),
        arguments("line 3 has '2001-02-30' for column born", TYPED, CLEAN + "3,Li,2001-02-30\n"),
        arguments("does not name the column born", STRINGS, "name,id,died\n" + CLEAN),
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
