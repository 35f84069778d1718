package dev.skep.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.function.Builtins;
import dev.skep.engine.loader.UserCode;
import dev.skep.engine.optimize.Optimizer;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.physical.PhysicalPlanner;
import dev.skep.engine.physical.PlanText;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.statement.Workspace;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.SplitPage;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.jspecify.annotations.Nullable;
import samples.Count;
import samples.Sequence;

/**
 * Takes a query through each step of planning, over two tables whose files are never opened: {@code
 * sales(id, shop, amount)} with a file in each of three partitions by {@code day}, and {@code
 * shops(shop, town)}.
 */
public final class Planning implements AutoCloseable {
  private static final Builtins BUILTINS = new Builtins();
  private static final DuckDb DATABASE = DuckDb.open();
  private static final Map<String, TableSnapshot> TABLES =
      Map.of(
          "sales",
              table("sales", List.of("id int", "shop string", "amount double"), List.of("day int")),
          "shops", table("shops", List.of("shop string", "town string"), List.of()));

  public final Workspace workspace;
  public final List<Request<?>> requests = new ArrayList<>();
  private final FakeStatement statement;

  /** Keeps state, and does not say so. */
  @SuppressWarnings("deprecation")
  public static final class Seen extends UDF {
    private int rows;

    public int evaluate(String key) {
      return ++rows;
    }
  }

  public Planning(Path folder) {
    statement =
        new FakeStatement(folder)
            .define("seen", Seen.class)
            .define("seq", Sequence.class)
            .define("upto", Count.class)
            .answering(this::answer);
    workspace =
        new Workspace(statement, new UserCode(folder).open(statement), BUILTINS, DATABASE, _ -> {});
  }

  /**
   * Checks a file of {@code resources/plans}, in which each paragraph is a comment, a query and
   * what it gives. The actual text goes to {@code target/plans}, from where a wanted change can be
   * copied.
   */
  public static void check(String name, Path folder, BiFunction<Planning, String, String> step)
      throws IOException {
    String expected = Resources.toString(Resources.getResource("plans/" + name + ".txt"), UTF_8);
    StringJoiner actual = new StringJoiner("\n");
    for (String paragraph : Splitter.on("\n\n").split(expected)) {
      List<String> lines = paragraph.lines().toList();
      try (var planning = new Planning(folder)) {
        actual.add(lines.get(0) + "\n" + lines.get(1) + "\n" + step.apply(planning, lines.get(1)));
      }
    }
    Files.writeString(
        Files.createDirectories(Path.of("target", "plans")).resolve(name + ".txt"),
        actual.toString());
    assertThat(actual.toString()).isEqualTo(expected);
  }

  public Plan bound(String query) {
    return workspace.binder().query(Syntax.parse(query, statement.conf()).tree()).plan();
  }

  public Plan optimized(String query) {
    return new Optimizer(statement, workspace.functions(), workspace.binder().columns())
        .optimize(bound(query));
  }

  public PhysicalPlanner planner() {
    return new PhysicalPlanner(placement(), workspace.binder().columns());
  }

  public PhysicalPlan physical(String query) {
    return planner().forClient(optimized(query));
  }

  public CallPlacement placement() {
    return new CallPlacement(statement.conf());
  }

  public PlanText writer() {
    return new PlanText(placement(), scan -> workspace.binder().allColumns(scan.table().table()));
  }

  public String text(Plan plan) {
    return String.join("\n", writer().lines(plan)) + "\n";
  }

  @Override
  public void close() {
    statement.close();
  }

  private @Nullable Object answer(Request<?> request) {
    requests.add(request);
    return switch (request) {
      case Request.GetTable get -> TABLES.get(get.name().name());
      case Request.ReadTable read -> TABLES.get(read.table().name().name());
      case Request.GetPartitions _ ->
          Stream.of("1", "2", "3")
              .map(day -> new Partition(List.of(day), null))
              .toArray(Partition[]::new);
      case Request.GetPartitionValues _ -> new String[][] {{"1"}, {"2"}, {"3"}};
      case Request.GetSplits get ->
          SplitPage.of(
              get.partitions().stream()
                  .map(
                      values ->
                          new Split(
                              "file:/" + values,
                              values.isEmpty() ? 1600 : 24_000_000,
                              values,
                              Split.Layout.FOUND)));
      default -> null;
    };
  }

  private static TableSnapshot table(String name, List<String> columns, List<String> keys) {
    var table =
        new Table(
            new QualifiedName("shop", name),
            Table.Kind.MANAGED_TABLE,
            false,
            columns(columns),
            columns(keys),
            StorageClauses.TEXT,
            Map.of(),
            null,
            null);
    return new TableSnapshot(name, table, 1, keys.isEmpty() ? 1 : 3);
  }

  private static List<TableColumn> columns(List<String> declared) {
    return declared.stream()
        .map(each -> each.split(" ", 2))
        .map(words -> new TableColumn(words[0], words[1], ""))
        .toList();
  }
}
