package dev.skep.engine.table;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils.getTypeInfoFromTypeString;

import com.google.common.base.Suppliers;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.loader.UserCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.model.Domain;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.table.WriteTarget.Place;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Reads and writes tables on a real DuckDB, with a folder in place of the daemon. */
public final class TableFixture implements StatementContext {
  private static final Supplier<DuckDb> DATABASE = Suppliers.memoize(DuckDb::open);
  private static final Builtins BUILTINS = new Builtins();
  private static final HiveConf DEFAULTS = new HiveConf();

  public final List<String> warnings = new ArrayList<>();
  private final Path folder;
  private final Map<String, String> settings = new HashMap<>();
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private HiveConf conf = DEFAULTS;

  public TableFixture(Path folder) {
    this.folder = folder;
  }

  public void set(String key, String value) {
    settings.put(key, value);
    conf = new HiveConf(conf);
    conf.set(key, value);
  }

  /** Columns are written as in {@code id int; tags array<string>}. */
  public static List<TableColumn> columns(String text) {
    return Stream.of(text.split("; "))
        .filter(column -> !column.isEmpty())
        .map(column -> column.split(" ", 2))
        .map(parts -> new TableColumn(parts[0], parts[1], ""))
        .toList();
  }

  /** A format is that of STORED AS, or the name of one of Hive's SerDes for lines of text. */
  public static Table table(
      String format, String columns, String partitionColumns, Path location, String... properties) {
    Storage text = StorageClauses.TEXT;
    Storage storage =
        format.contains("Ser")
            ? new Storage(
                "org.apache.hadoop.hive.serde2." + format,
                text.inputFormat(),
                text.outputFormat(),
                Map.of())
            : StorageClauses.named(format, DEFAULTS);
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < properties.length; i += 2) {
      settings.put(properties[i], properties[i + 1]);
    }
    return new Table(
        new QualifiedName("db", "t"),
        location == null ? Table.Kind.MANAGED_TABLE : Table.Kind.EXTERNAL_TABLE,
        false,
        columns(columns),
        columns(partitionColumns),
        storage,
        settings,
        location == null ? null : "file:" + location,
        null);
  }

  /** A table without partitions, over a file or a folder. */
  public static TestTable over(Path location, String format, String columns, String... properties) {
    Table table = table(format, columns, "", location, properties);
    return new TestTable(table, List.of(new Partition(List.of(), table.location())), List.of());
  }

  /** A text table of these lines, with fields separated by {@code |}. */
  public TestTable lines(String columns, String... lines) throws IOException {
    Path file = Files.write(Files.createTempFile(folder, "lines", ""), List.of(lines));
    return over(file, "textfile", columns, "field.delim", "|", "escape.delim", "\\");
  }

  public Path newFolder() {
    try {
      return Files.createTempDirectory(folder, "folder");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each row as its values in JSON, separated by bars. */
  public List<String> read(TestTable table, int... positions) {
    return read(
        table, Domain.ALL, ScanShare.whole(table.splits()), UnaryOperator.identity(), positions);
  }

  /** The same, without a filter to remove the rows outside the domain that a reader lets pass. */
  List<String> read(
      TestTable table,
      Domain domain,
      ScanShare share,
      UnaryOperator<TableFile> edit,
      int... positions) {
    return statement(
        parts -> {
          Map<Integer, Column> wanted = wanted(parts.reader(), table.table(), positions);
          List<String> rows = new ArrayList<>();
          parts.execution().stream(
              parts.reader().sql(table.scan(wanted, domain), share, edit),
              wanted.values().stream().map(Column::type).toList(),
              (columns, count) -> {
                for (int row = 0; row < count; row++) {
                  var text = new StringJoiner("|");
                  for (var column : columns) {
                    text.add(json(column.read(row), column.inspector()));
                  }
                  rows.add(text.toString());
                }
              });
          return rows;
        });
  }

  public static String json(Object value, ObjectInspector inspector) {
    return SerDeUtils.getJSONString(value, inspector);
  }

  /** Inserts all rows of the source, with dynamic partitions, and gives the target afterwards. */
  public TestTable insert(Table target, TestTable source) throws IOException {
    return insert(target, source, "");
  }

  /** The same, in the order of the first column. */
  public TestTable insertSorted(Table target, TestTable source) throws IOException {
    return insert(target, source, " ORDER BY 1");
  }

  private TestTable insert(Table target, TestTable source, String order) throws IOException {
    List<Partition> before =
        target.partitionColumns().isEmpty()
            ? List.of(new Partition(List.of(), target.location()))
            : List.of();
    Written written =
        statement(
            parts -> {
              Map<Integer, Column> wanted = wanted(parts.reader(), source.table());
              return new TableWriter(this, parts.execution(), parts.code())
                  .write(
                      new Destination.IntoTable(
                          new TableSnapshot("t", target, 1, before.size()),
                          List.of(),
                          false,
                          target.location() == null
                              ? Place.WAREHOUSE
                              : new Place(target.location(), WriteTarget.Format.DECLARED),
                          Map.of()),
                      parts.reader().sql(source.scan(wanted, Domain.ALL)) + order,
                      !order.isEmpty(),
                      List.copyOf(wanted.values()));
            });
    List<Partition> after = new ArrayList<>(target.location() == null ? List.of() : before);
    List<Split> listed = new ArrayList<>();
    for (Change change : written.changes()) {
      switch (change) {
        case Change.WriteFiles files -> {
          after.add(new Partition(files.partition(), null));
          files.files().forEach(file -> listed.add(Split.of(file, files.partition())));
        }
        case Change.WriteFolder write -> {
          String folder =
              PartitionNames.folder(
                  target.location(), target.partitionColumns(), write.partition());
          publish(write.staged(), folder);
          if (!write.partition().isEmpty()) {
            after.add(new Partition(write.partition(), folder));
          }
        }
        default -> throw new AssertionError(change);
      }
    }
    return new TestTable(target, after, listed);
  }

  /** A managed table to which a file was loaded. */
  public static TestTable loaded(Path file, String format, String columns, String... properties)
      throws IOException {
    var listed = new DataFile(file.toString(), Files.size(file), List.of());
    return new TestTable(
        table(format, columns, "", null, properties),
        List.of(new Partition(List.of(), null)),
        List.of(Split.of(listed, List.of())));
  }

  public void run(String duckSql) {
    statement(parts -> parts.execution().run(duckSql));
  }

  public void check(Table table, Path file) throws IOException {
    TableFile candidate = TableFile.toLoad(file.toString(), Files.size(file));
    statement(
        parts -> {
          parts.reader().check(table, candidate, false);
          return null;
        });
  }

  private record Parts(Execution execution, StatementCode code, TableReader reader) {}

  private <T> T statement(Function<Parts, T> work) {
    try (var userCode = new UserCode(newFolder())) {
      try {
        StatementCode code = userCode.open(this);
        var execution =
            new Execution(DATABASE.get(), this, new Functions(BUILTINS, this, code), _ -> {});
        T result = work.apply(new Parts(execution, code, new TableReader(this, execution, code)));
        execution.finish();
        return result;
      } finally {
        closeOwned();
      }
    }
  }

  private void closeOwned() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }

  private static Map<Integer, Column> wanted(TableReader reader, Table table, int... positions) {
    List<TableColumn> all = new ArrayList<>(reader.columns(table));
    all.addAll(table.partitionColumns());
    Map<Integer, Column> wanted = new TreeMap<>();
    for (int i = 0; i < (positions.length == 0 ? all.size() : positions.length); i++) {
      int position = positions.length == 0 ? i : positions[i];
      String type =
          position == TableReader.FILE_NAME
              ? "string"
              : position == TableReader.ROW_POSITION ? "bigint" : all.get(position).type().name();
      wanted.put(position, new Column(100 + i, getTypeInfoFromTypeString(type)));
    }
    return wanted;
  }

  private static void publish(String staged, String folder) throws IOException {
    Path target = Files.createDirectories(Uris.localPath(folder));
    try (Stream<Path> files = Files.list(Uris.localPath(staged))) {
      for (Path file : files.toList()) {
        Files.move(file, target.resolve(file.getFileName()));
      }
    }
  }

  @Override
  public <R> Optional<R> ask(Request<R> request) {
    String prefix = ((Request.Stage) request).root().isEmpty() ? "" : "file:";
    return Optional.of(request.answerType().cast(prefix + newFolder()));
  }

  @Override
  public SessionView session() {
    return new SessionView("s", "user", true, "db", settings, List.of(), Map.of(), Map.of());
  }

  @Override
  public HiveConf conf() {
    return conf;
  }

  @Override
  public Instant startTime() {
    return Instant.EPOCH;
  }

  @Override
  public Path folder() {
    return newFolder();
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void checkCancelled() {}

  @Override
  public void onCancel(Runnable action) {}

  @Override
  public synchronized <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }
}
