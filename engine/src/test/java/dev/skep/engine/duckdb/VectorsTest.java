package dev.skep.engine.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.FakeStatement;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.UserCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type survives each way between Java and DuckDB. */
class VectorsTest {
  private static final DuckDb DATABASE =
      new DuckDb(3, Map.of("memory_limit", "200MB", "temp_directory", ""));
  private static final Builtins BUILTINS = new Builtins();
  private static final int ROWS = 2500;

  @TempDir Path folder;
  private FakeStatement statement;
  private Execution execution;

  static Stream<TypeInfo> types() {
    return Stream.of(
            "void",
            "boolean",
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "float",
            "double",
            "string",
            "varchar(5)",
            "char(5)",
            "binary",
            "date",
            "timestamp",
            "timestamp with local time zone",
            "interval_year_month",
            "interval_day_time",
            "decimal(4,4)",
            "decimal(9,2)",
            "decimal(18,0)",
            "decimal(19,3)",
            "decimal(38,38)",
            "array<string>",
            "array<array<decimal(20,2)>>",
            "map<string,array<int>>",
            "struct<a:int,b:struct<c:string,d:array<timestamp>>>",
            "array<struct<a:map<int,string>,b:char(3)>>",
            "uniontype<int,array<string>>")
        .map(TypeInfoUtils::getTypeInfoFromTypeString);
  }

  @BeforeEach
  void open() throws Exception {
    statement = new FakeStatement(Files.createDirectory(folder.resolve("statement")));
    UserCode code = statement.own(new UserCode(folder.resolve("code")));
    Functions functions = new Functions(BUILTINS, statement, code.open(statement));
    execution = new Execution(DATABASE, statement, functions, _ -> {});
  }

  @AfterEach
  void close() {
    statement.close();
  }

  @AfterAll
  static void closeDatabase() {
    DATABASE.close();
  }

  @ParameterizedTest
  @MethodSource("types")
  void valuesPassThroughASourceAndAScalar(TypeInfo type) {
    List<Object> values = values(type, ROWS);
    Column column = new Column(0, type);
    String identity = execution.scalar(new Expr.Ref(column), List.of(column), List.of("c0"));

    assertThat(read("SELECT " + identity + " FROM " + source(type, values), type))
        .isEqualTo(json(type, values));
  }

  @ParameterizedTest
  @MethodSource("types")
  void literalsHaveTheirValues(TypeInfo type) {
    List<Object> values = values(type, 60);
    String list =
        values.stream()
            .map(value -> execution.literal(literal(type, value)))
            .collect(Collectors.joining(", ", "[", "]"));

    assertThat(read("SELECT unnest(" + list + ")", type)).isEqualTo(json(type, values));
  }

  @ParameterizedTest
  @MethodSource("types")
  void vectorsAreDeliveredInTheTextOfHivesObjects(TypeInfo type) {
    List<Object> values = values(type, 500);
    values.forEach(value -> execution.deliver(List.of(literal(type, value)), statement));
    List<String> expected = List.copyOf(statement.rows);
    statement.rows.clear();

    long count = execution.deliver("FROM " + source(type, values), List.of(type), statement);

    assertThat(count).isEqualTo(500);
    assertThat(statement.rows).isEqualTo(expected);
  }

  @Test
  void badUtf8IsMendedAndLongTextIsCut() {
    TypeInfo type = TypeInfoFactory.getVarcharTypeInfo(4);
    byte[] latin1 = "café au lait".getBytes(ISO_8859_1);
    String source = source(type, 1, (vector, _) -> vector.setBytes(0, latin1, 0, latin1.length));

    assertThat(read("FROM " + source, type)).containsExactly("\"caf\uFFFD\"");
  }

  @Test
  void aColumnOfAnotherTypeIsCastBeforeItIsRead() {
    assertThat(read("SELECT -7::TINYINT", TypeInfoFactory.longTypeInfo)).containsExactly("-7");
  }

  @Test
  void aSourcesFailureArrivesUnchanged() {
    SkepException failure = new SkepException(ErrorCode.BAD_DATA, "line 3");
    String source =
        source(
            TypeInfoFactory.intTypeInfo,
            1,
            (_, _) -> {
              throw failure;
            });

    assertThatThrownBy(() -> execution.run("FROM " + source)).isSameAs(failure);
  }

  @Test
  void duckDbsOwnErrorsAreExplained() throws Exception {
    Path text = Files.writeString(folder.resolve("a.parquet"), "this is no Parquet file");

    assertFails("SELECT error('no luck')", ErrorCode.BAD_DATA, "no luck");
    assertFails("SELECT (SELECT * FROM range(2))", ErrorCode.BAD_DATA, "more than one row");
    assertFails("FROM read_parquet('" + text + "')", ErrorCode.BAD_DATA, "a.parquet");
    assertFails("SELECT list(range) FROM range(200000000)", ErrorCode.LIMIT_EXCEEDED, "memory");
  }

  @Test
  void aQuerySpillsUpToTheLimit() {
    String distinct = "SELECT count(DISTINCT sha256(range::VARCHAR)) FROM range(%d)";
    Map<String, String> limits =
        Map.of(
            "memory_limit",
            "60MB",
            "temp_directory",
            folder.resolve("spill").toString(),
            DuckDb.SPILL_LIMIT,
            "150MB");
    try (DuckDb small = new DuckDb(1, limits)) {
      execution = new Execution(small, statement, execution.functions(), _ -> {});

      assertThat(read(distinct.formatted(1_000_000), TypeInfoFactory.longTypeInfo))
          .containsExactly("1000000");
      assertFails(distinct.formatted(20_000_000), ErrorCode.LIMIT_EXCEEDED, "spill space");
      statement.close();
    }
  }

  @Test
  void aFatalErrorIsToldFromAnOrdinaryOne() {
    try (DuckDb database = new DuckDb(1, Map.of("temp_directory", ""))) {
      long connection = database.borrow();
      assertThatThrownBy(
              () -> Query.run(connection, "SELECT error('no')", IllegalStateException::new))
          .hasMessageContaining("no");
      assertThat(database.isUsable()).isTrue();
      String fatal =
          "SET debug_force_commit_failure = true; SET debug_force_commit_revert_failure = true; CREATE TABLE t (a int)";
      assertThatThrownBy(() -> Query.run(connection, fatal, IllegalStateException::new))
          .hasMessageContaining("Failed to commit");
      assertThat(database.isUsable()).isFalse();
      database.release(connection);
    }
  }

  @Test
  void cancellingInterruptsTheQuery() {
    String source = source(TypeInfoFactory.intTypeInfo, 1, (_, _) -> statement.cancel());

    assertFails(
        "SELECT count(*) FROM " + source + ", range(1000000000000) WHERE range % 7 = 8",
        ErrorCode.CANCELLED,
        "cancelled");
  }

  private void assertFails(String sql, ErrorCode code, String words) {
    assertThatThrownBy(() -> execution.run(sql))
        .isInstanceOfSatisfying(SkepException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  private static List<Object> values(TypeInfo type, int count) {
    RandomValues random = new RandomValues(type.getTypeName().hashCode());
    return Stream.generate(() -> random.next(type)).limit(count).toList();
  }

  private static ObjectInspector inspector(TypeInfo type) {
    return TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(type);
  }

  private static Expr.Literal literal(TypeInfo type, Object value) {
    return new Expr.Literal(
        type,
        ObjectInspectorUtils.copyToStandardObject(
            value, inspector(type), ObjectInspectorCopyOption.WRITABLE));
  }

  private static List<String> json(TypeInfo type, List<Object> values) {
    return values.stream().map(value -> SerDeUtils.getJSONString(value, inspector(type))).toList();
  }

  private List<String> read(String sql, TypeInfo type) {
    List<String> rows = new ArrayList<>();
    execution.stream(
        sql,
        List.of(type),
        (columns, count) -> {
          for (int row = 0; row < count; row++) {
            rows.add(SerDeUtils.getJSONString(columns[0].read(row), columns[0].inspector()));
          }
        });
    return rows;
  }

  private String source(TypeInfo type, List<Object> values) {
    return source(
        type,
        values.size(),
        (vector, index) ->
            vector.write(index % Api.CHUNK_ROWS, values.get(index), inspector(type)));
  }

  private String source(TypeInfo type, int count, ObjIntConsumer<VectorWriter> values) {
    RowSource.Reader reader =
        new RowSource.Reader() {
          private int next;

          @Override
          public int read(VectorWriter[] columns, int capacity) {
            int rows = Math.min(capacity, count - next);
            for (int i = 0; i < rows; i++) {
              values.accept(columns[0], next++);
            }
            return rows;
          }

          @Override
          public void close() {}
        };
    return execution.source(
        new RowSource() {
          @Override
          public List<Column> columns() {
            return List.of(new Column(0, type));
          }

          @Override
          public List<Split> splits() {
            return List.of(() -> reader);
          }
        });
  }
}
