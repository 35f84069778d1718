package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.ChunkRow;
import dev.skep.engine.function.Evaluator;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.rows.BatchBuilder;
import dev.skep.rows.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.FullMapEqualComparer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** COMPARE FUNCTIONS: runs two functions on a query's rows, and reports where they part. */
final class Comparison implements Statement {
  private static final int MOST_EXAMPLES = 10;
  private static final int LONGEST_TEXT = 1000;

  private enum Outcome {
    AGREE,
    DIFFER,
    FAIL
  }

  private record Failure(String message) {}

  private final Workspace workspace;
  private final List<Column> arguments;
  private final List<Expr> calls = new ArrayList<>();
  private final Plan rows;
  private final long[] counts = new long[Outcome.values().length];
  private final List<List<@Nullable String>> examples = new ArrayList<>();

  /**
   * @param tree that of {@code SELECT a(), b() FROM (query) q}
   */
  Comparison(ASTNode tree, Workspace workspace) {
    this.workspace = workspace;
    Binder binder = workspace.binder();
    Plan query =
        binder
            .query(child(child(Syntax.optional(tree, HiveParser.TOK_FROM).orElseThrow(), 0), 0))
            .plan();
    arguments = query.columns();
    for (ASTNode item : Syntax.children(child(Syntax.blocks(tree).getFirst(), 1))) {
      calls.add(binder.scalarCall(child(child(item, 0), 0), Exprs.refs(arguments)));
    }
    TypeInfo first = calls.getFirst().type();
    TypeInfo second = calls.getLast().type();
    TypeInfo common =
        first.equals(second) ? first : FunctionRegistry.getCommonClassForUnionAll(first, second);
    if (common == null) {
      throw Syntax.invalid(
          "the functions' results cannot be compared: %s and %s".formatted(first, second));
    }
    // Only DuckDB can run a subquery.
    Projection input = new Projection(query, binder.columns());
    calls.replaceAll(
        call -> binder.cast(Exprs.hasSubquery(call) ? input.operand(call) : call, common));
    rows = input.build();
  }

  @Override
  public List<ResultColumn> describe() {
    return List.of(
        new ResultColumn("item", "string"),
        new ResultColumn("row_count", "bigint"),
        new ResultColumn("arguments", "string"),
        new ResultColumn("first", "string"),
        new ResultColumn("second", "string"));
  }

  @Override
  public void run(ResultSink sink) {
    ChunkRow row = new ChunkRow(rows.columns());
    List<Value> given = arguments.stream().map(row::column).toList();
    Side first = new Side(calls.getFirst(), row);
    Side second = new Side(calls.getLast(), row);
    String sql = workspace.local().select(workspace.planForClient(rows).root());
    try (var query =
        workspace.execution().start(sql, rows.columns().stream().map(Column::type).toList())) {
      for (Chunk next = query.next(); next != null; next = query.next()) {
        try (Chunk chunk = next) {
          row.bind(chunk);
          first.run(chunk.size());
          second.run(chunk.size());
          for (int index = 0; index < chunk.size(); index++) {
            row.moveTo(index);
            judge(given, first.results[index], second.results[index], first.inspector);
          }
        }
      }
    }
    workspace.execution().finish();
    report(sink, first, second);
  }

  private void judge(
      List<Value> given,
      @Nullable Object first,
      @Nullable Object second,
      ObjectInspector inspector) {
    Outcome outcome =
        first instanceof Failure || second instanceof Failure
            ? Outcome.FAIL
            : ObjectInspectorUtils.compare(
                        first, inspector, second, inspector, new FullMapEqualComparer())
                    == 0
                ? Outcome.AGREE
                : Outcome.DIFFER;
    if (++counts[outcome.ordinal()] <= MOST_EXAMPLES && outcome != Outcome.AGREE) {
      examples.add(
          Arrays.asList(
              outcome == Outcome.FAIL ? "failure" : "difference",
              given.stream()
                  .map(value -> text(value.get(), value.inspector()))
                  .collect(Collectors.joining(", ")),
              text(first, inspector),
              text(second, inspector)));
    }
  }

  private static String text(@Nullable Object value, ObjectInspector inspector) {
    return StringUtils.abbreviate(
        value instanceof Failure failure
            ? failure.message()
            : value == null ? "NULL" : SerDeUtils.getJSONString(value, inspector),
        LONGEST_TEXT);
  }

  private void report(ResultSink sink, Side first, Side second) {
    long total = Arrays.stream(counts).sum();
    var batch =
        new BatchBuilder(
            describe().stream().map(column -> Encoding.of(column.type().name())).toList());
    add(batch, counts[Outcome.AGREE.ordinal()], Arrays.asList("agree", null, null, null));
    add(batch, counts[Outcome.DIFFER.ordinal()], Arrays.asList("differ", null, null, null));
    add(
        batch,
        counts[Outcome.FAIL.ordinal()],
        Arrays.asList("fail", null, first.failures + " failed", second.failures + " failed"));
    add(batch, total, Arrays.asList("cost", null, first.cost(total), second.cost(total)));
    for (List<@Nullable String> example : examples) {
      add(batch, 1, example);
    }
    sink.columns(describe());
    sink.rows(batch.build());
  }

  private static void add(BatchBuilder batch, long count, List<@Nullable String> texts) {
    batch.column(1).addLong(count);
    for (int i = 0; i < texts.size(); i++) {
      var column = batch.column(i == 0 ? 0 : i + 1);
      if (texts.get(i) instanceof String text) {
        column.addString(text);
      } else {
        column.addNull();
      }
    }
  }

  /** One of the two functions, and its results for the current chunk. */
  private final class Side {
    private final ChunkRow row;
    private final Evaluator evaluator;
    private final Value root;
    final ObjectInspector inspector;
    @Nullable Object[] results = {};
    long failures;
    private long nanos;
    private int done;

    Side(Expr call, ChunkRow row) {
      this.row = row;
      evaluator = new Evaluator(workspace.functions(), List.of(call), row);
      root = evaluator.values()[0];
      inspector = Values.writableInspector(call.type());
    }

    /** A batch fails as a whole, so after a failure the rows go one at a time. */
    void run(int size) {
      long start = System.nanoTime();
      results = new Object[size];
      done = 0;
      var _ = attempt(size);
      while (done < size) {
        if (attempt(done + 1) instanceof Failure failure) {
          results[done++] = failure;
          failures++;
        }
      }
      nanos += System.nanoTime() - start;
    }

    private @Nullable Failure attempt(int end) {
      workspace.context().checkCancelled();
      row.span(done, end);
      try {
        evaluator.batch(
            () -> {
              for (; done < end; done++) {
                evaluator.moveTo(done);
                results[done] = Values.copy(root.get(), root.inspector());
              }
            });
        return null;
      } catch (SkepException e) {
        if (e.code() != ErrorCode.FUNCTION_FAILED) {
          throw e;
        }
        return new Failure(e.detail().lines().findFirst().orElse(""));
      }
    }

    String cost(long total) {
      return String.format(
          Locale.ROOT, "%.3f ms, %d ns per row", nanos / 1e6, nanos / Math.max(1, total));
    }
  }
}
