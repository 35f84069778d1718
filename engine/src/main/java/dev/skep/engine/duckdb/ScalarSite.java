package dev.skep.engine.duckdb;

import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.run.Generator;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.TableFunction;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A place in a query where DuckDB asks Java for one value per row. */
final class ScalarSite {
  private final PerThread<Lane> lanes;

  interface Loop {
    void run(int rows);
  }

  private record Lane(ChunkRow input, VectorWriter output, Loop loop) {}

  private ScalarSite(
      List<Column> inputs, TypeInfo result, BiFunction<ChunkRow, VectorWriter, Loop> loops) {
    lanes =
        new PerThread<>(
            () -> {
              ChunkRow input = new ChunkRow(inputs);
              VectorWriter output = new VectorWriter(result);
              return new Lane(input, output, loops.apply(input, output));
            });
  }

  /** The value of a tree of calls. */
  static ScalarSite of(Functions functions, Expr tree, List<Column> inputs) {
    return new ScalarSite(
        inputs,
        tree.type(),
        (input, output) -> {
          Evaluator evaluator = new Evaluator(functions, List.of(tree), input);
          Value[] root = evaluator.values();
          Loop loop =
              Specialized.create(
                  Loop.class, RowValues.class, root, evaluator, root[0], output, output.values());
          Loop chosen =
              functions.takesShortcuts() && ReusedValues.fits(tree, inputs)
                  ? new ReusedValues(evaluator, tree, input.column(inputs.getFirst()), output, loop)
                  : loop;
          return rows -> evaluator.batch(() -> chosen.run(rows));
        });
  }

  /** The list of the rows that a table function forwards. */
  static ScalarSite of(
      Functions functions,
      TableFunction function,
      List<Expr> arguments,
      List<Column> inputs,
      TypeInfo result) {
    return new ScalarSite(
        inputs,
        result,
        (input, output) -> new RowLists(functions, function, arguments, input, output));
  }

  void execute(long chunk, long vector) {
    Lane lane = lanes.get();
    lane.input().bind(chunk);
    lane.output().bind(vector);
    lane.loop().run((int) Api.DATA_CHUNK_GET_SIZE.call(chunk));
    lane.output().flush();
  }

  record RowValues(Evaluator evaluator, Value root, VectorWriter output, ValueWriter values)
      implements Loop {
    @Override
    public void run(int rows) {
      ObjectInspector inspector = root.inspector();
      for (int row = 0; row < rows; row++) {
        evaluator.moveTo(row);
        Object value = root.get();
        if (value == null) {
          output.setNull(row);
        } else {
          values.write(row, value, inspector);
        }
      }
    }
  }

  private static final class RowLists implements Loop {
    private final VectorWriter lists;
    private final Generator generator;
    private int forwarded;

    RowLists(
        Functions functions,
        TableFunction function,
        List<Expr> arguments,
        ChunkRow input,
        VectorWriter lists) {
      this.lists = lists;
      this.generator = new Generator(functions, function, arguments, input, this::add);
    }

    @Override
    public void run(int rows) {
      generator.batch(
          () -> {
            for (int row = 0; row < rows; row++) {
              int start = lists.reserve(0);
              forwarded = 0;
              generator.process(row);
              lists.setElements(row, start, forwarded);
            }
          });
    }

    private void add(@Nullable Object row) {
      forwarded++;
      lists.child(0).write(lists.reserve(1), row, generator.inspector());
    }
  }
}
