package dev.skep.engine.table;

import static dev.skep.engine.table.TableFixture.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import dev.skep.model.Allowed;
import dev.skep.model.Domain;
import dev.skep.model.Point;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Split;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every format's reader and writer must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FormatContract {
  static final int ROWS = 2500;
  private static final String COLUMNS =
      "n int; s string; f float; d decimal(9,2); day date; t timestamp; p struct<x:int,y:array<string>>";

  private final String format;
  private final boolean managed;
  private final String[] properties;
  TableFixture tables;
  TestTable written;
  List<String> rows;

  FormatContract(String format, boolean managed, String... properties) {
    this.format = format;
    this.managed = managed;
    this.properties = properties;
  }

  @BeforeAll
  void write(@TempDir Path folder) throws IOException {
    tables = new TableFixture(folder);
    TestTable source =
        tables.lines(
            COLUMNS,
            IntStream.range(0, ROWS).mapToObj(FormatContract::line).toArray(String[]::new));
    rows = tables.read(source);
    written = tables.insertSorted(declared(COLUMNS), source);
  }

  private static String line(int n) {
    LocalDate day = LocalDate.ofEpochDay(n);
    return n % 1000 == 7
        ? n + "|\\N|\\N|\\N|\\N|\\N|\\N"
        : "%d|é%05d|%d.1|%d.25|%s|%s 01:02:03.456|%d\002a\003b".formatted(n, n, n, n, day, day, n);
  }

  Table declared(String columns) {
    return table(format, columns, "", managed ? null : tables.newFolder(), properties);
  }

  @Test
  void givesBackItsRowsFromAnyStore() {
    assertThat(tables.read(written)).isEqualTo(rows);
    assertThat(tables.read(FarFileSystem.of(tables, written))).isEqualTo(rows);
  }

  @Test
  void slicesHoldEachRowOnce() {
    for (TestTable table : List.of(written, FarFileSystem.of(tables, written))) {
      List<String> read = new ArrayList<>();
      for (int slice = 0; slice < 3; slice++) {
        read.addAll(
            tables.read(
                table,
                Domain.ALL,
                new ScanShare(table.splits(), slice, 3),
                UnaryOperator.identity(),
                0));
      }
      assertThat(read).isEqualTo(tables.read(written, 0));
    }
  }

  @Test
  void aWiderTypeAndANewFieldReadOldRows() {
    Table wider =
        declared(
            "n bigint; s varchar(3); f double; d decimal(12,4); day string; t string; p struct<x:bigint,y:array<string>,z:int>; more int");
    assertThat(tables.read(written.describedAs(wider), 0, 1, 3, 4, 5, 6, 7).get(1))
        .isEqualTo(
            "1|\"é00\"|1.25|\"1970-01-02\"|\"1970-01-02 01:02:03.456\"|{\"x\":1,\"y\":[\"a\",\"b\"],\"z\":null}|null");
  }

  /** Only the warehouse's files have checksums, so other damage may go unseen. */
  @Test
  void damageGivesRowsOrAnErrorThatNamesTheFile() throws IOException {
    TestTable small =
        tables.insert(
            declared(COLUMNS),
            tables.lines(
                COLUMNS,
                IntStream.range(0, 50).mapToObj(FormatContract::line).toArray(String[]::new)));
    Split split = small.splits().getFirst();
    byte[] whole = Files.readAllBytes(Path.of(split.location()));
    var random = new Random(Long.getLong("seed", 15));
    for (int round = 0; round < Integer.getInteger("rounds", 8); round++) {
      byte[] bytes =
          round % 3 == 0
              ? Arrays.copyOf(whole, 1 + random.nextInt(whole.length - 1))
              : whole.clone();
      if (bytes.length == whole.length) {
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      }
      Path file = Files.write(tables.newFolder().resolve(Uris.name(split.location())), bytes);
      var damaged =
          new TestTable(
              small.table(),
              List.of(),
              List.of(new Split(file.toString(), bytes.length, List.of(), split.layout())));
      try {
        List<String> read =
            tables.read(round % 2 == 0 ? damaged : FarFileSystem.of(tables, damaged));
        if (managed) {
          assertThat(read).isEqualTo(rows.subList(0, 50));
        }
      } catch (SkepException e) {
        assertThat(e).as("round %d", round).hasMessageContaining(file.toString());
      }
    }
  }

  List<String> within(TestTable table, Domain domain, int... positions) {
    return tables.read(
        table,
        domain,
        ScanShare.whole(table.splits()),
        UnaryOperator.identity(),
        Arrays.stream(positions).distinct().toArray());
  }

  /** What the formats must do that row changes are built on. */
  abstract static class WithPositions extends FormatContract {
    WithPositions(String format, boolean managed, String... properties) {
      super(format, managed, properties);
    }

    @Test
    void rowsKnowTheirPositionsAndCanBeLeftOut() {
      Domain late = Domain.of(0, Allowed.of(Range.atLeast(Point.of(ROWS - 10))));
      for (TestTable table : List.of(written, FarFileSystem.of(tables, written))) {
        List<String> read =
            tables.read(
                table,
                late,
                ScanShare.whole(table.splits()),
                file -> file.without(() -> position -> position % 2 == 0),
                TableReader.ROW_POSITION,
                0);
        assertThat(read).contains("2499|2499").allMatch(row -> row.matches("(\\d*[13579])\\|\\1"));
      }
    }

    @Test
    void aDomainKeepsTheRowsWithinIt() {
      TestTable far = FarFileSystem.of(tables, written);
      String[] values = {
        "2000", "é02000", "2000.1", "2000.25", "1975-06-24", "1975-06-24 01:02:03.456"
      };
      for (int column = 0; column < values.length; column++) {
        Point point =
            Point.parse(written.table().columns().get(column).type().kind(), values[column])
                .orElseThrow();
        for (String operator : List.of("=", "<=", ">=")) {
          assertThat(within(far, Domain.of(column, Allowed.comparing(operator, point)), 0, column))
              .anyMatch(row -> row.equals("2000") || row.startsWith("2000|"));
        }
      }
      assertThat(within(far, Domain.of(1, Allowed.NULL), 0, 1)).contains("2007|null");
    }

    @Test
    void rowsOutsideADomainAreNotRead() {
      assertThat(
              within(
                  FarFileSystem.of(tables, written),
                  Domain.of(0, Allowed.comparing(">", Point.of(ROWS))),
                  0))
          .isEmpty();
    }
  }
}
