package dev.skep.engine.duckdb;

import dev.skep.engine.function.Evaluator;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.run.Aggregator;
import dev.skep.engine.plan.AggregateFunction;
import dev.skep.engine.plan.AggregateFunction.Arguments;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.value.Memory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A place in a query where DuckDB aggregates through Java.
 *
 * <p>DuckDB's state for a group is four numbers: the registered function, a lane, an open buffer of
 * that lane, and the pieces that came before it. A lane is one thread's evaluator, and a buffer
 * never leaves its lane. Combining seals the source's buffer into a piece and shares the pieces,
 * which never change, so a source can be combined any number of times.
 */
final class AggregateSite {
  static final int STATE_BYTES = 16;
  private static final int FUNCTION = 0;
  private static final int LANE = 4;
  private static final int BUFFER = 8;
  private static final int PIECES = 12;

  /** Rows whose buffers are fetched together: few enough to stay in the nearest cache. */
  private static final int STRIDE = 128;

  private final List<Lane> allLanes = new CopyOnWriteArrayList<>();
  private final PerThread<Lane> lanes;
  private final Slots pieces = new Slots();

  /** Pieces, or further pairs, in order. */
  private record Pair(Object first, Object second) {}

  /** Locked while in use, since another thread may have to seal one of its buffers. */
  private record Lane(ChunkRow input, Aggregator aggregator, VectorWriter output, Slots buffers) {}

  /**
   * @param values the arguments, each a literal or a reference to one of the inputs
   */
  AggregateSite(
      Functions functions,
      AggregateFunction function,
      Arguments call,
      List<Expr> values,
      List<Column> inputs,
      TypeInfo result) {
    lanes =
        new PerThread<>(
            () -> {
              ChunkRow input = new ChunkRow(inputs);
              Evaluator arguments = new Evaluator(functions, values, input);
              Aggregator aggregator = Aggregator.of(function, call, arguments.values());
              Lane lane = new Lane(input, aggregator, new VectorWriter(result), new Slots());
              allLanes.add(lane);
              return lane;
            });
  }

  static long initialize(long state) {
    Memory.putLong(state, 0);
    Memory.putLong(state + 8, 0);
    return 0;
  }

  /** The registered function of one of the states; 0 if it holds nothing. */
  static int functionOf(long states, int index) {
    return Memory.getInt(state(states, index) + FUNCTION);
  }

  void update(int function, long chunk, long states) {
    Lane lane = lanes.get();
    int laneId = allLanes.indexOf(lane);
    int rows = (int) Api.DATA_CHUNK_GET_SIZE.call(chunk);
    lane.input().bind(chunk);
    // DuckDB may resume a task on another thread, whose groups then have another lane's buffers.
    if (allLanes.size() > 1 && anyForeign(states, rows, laneId)) {
      seal(states, rows, laneId);
    }
    Aggregator aggregator = lane.aggregator();
    synchronized (lane.buffers()) {
      aggregator.batch(
          () -> {
            if (aggregator.keepsRows()) {
              keepRows(lane, function, states, rows);
            } else {
              for (int from = 0; from < rows; from += STRIDE) {
                addRows(lane, laneId, function, states, from, Math.min(STRIDE, rows - from));
              }
            }
          });
    }
  }

  void combine(int function, long sources, long targets, int count) {
    seal(sources, count, -1);
    seal(targets, count, -1);
    synchronized (pieces) {
      for (int i = 0; i < count; i++) {
        Object added = piecesOf(state(sources, i));
        if (added != null) {
          Memory.putInt(state(targets, i) + FUNCTION, function);
          append(state(targets, i), added);
        }
      }
    }
  }

  void finish(long states, long vector, int count, int offset) {
    seal(states, count, -1);
    @Nullable Object[] groups = new Object[count];
    synchronized (pieces) {
      for (int i = 0; i < count; i++) {
        groups[i] = piecesOf(state(states, i));
      }
    }
    Lane lane = lanes.get();
    Aggregator aggregator = lane.aggregator();
    VectorWriter output = lane.output();
    output.bind(vector);
    synchronized (lane.buffers()) {
      aggregator.batch(
          () -> {
            for (int i = 0; i < count; i++) {
              Object result = aggregator.finish(flatten(groups[i]));
              output.write(offset + i, result, aggregator.resultInspector());
            }
          });
    }
    output.flush();
  }

  void destroy(long states, int count) {
    for (int i = 0; i < count; i++) {
      long state = state(states, i);
      int buffer = Memory.getInt(state + BUFFER);
      if (buffer != 0) {
        Slots buffers = allLanes.get(Memory.getInt(state + LANE)).buffers();
        synchronized (buffers) {
          buffers.remove(buffer);
        }
      }
      int slot = Memory.getInt(state + PIECES);
      if (slot != 0) {
        synchronized (pieces) {
          pieces.remove(slot);
        }
      }
      initialize(state);
    }
  }

  private void keepRows(Lane lane, int function, long states, int rows) {
    for (int row = 0; row < rows; row++) {
      lane.input().moveTo(row);
      Memory.putInt(state(states, row) + FUNCTION, function);
      append(state(states, row), lane.aggregator().rowPiece());
    }
  }

  /** Short loops of independent reads let the processor overlap their cache misses. */
  private static void addRows(
      Lane lane, int laneId, int function, long states, int from, int count) {
    Slots slots = lane.buffers();
    Object[] buffers = new Object[count];
    for (int i = 0; i < count; i++) {
      long state = state(states, from + i);
      int slot = Memory.getInt(state + BUFFER);
      buffers[i] = slots.get(slot != 0 ? slot : open(lane, laneId, function, state));
    }
    lane.aggregator().add(buffers, lane.input(), from);
  }

  private static int open(Lane lane, int laneId, int function, long state) {
    int slot = lane.buffers().add(lane.aggregator().newBuffer());
    Memory.putInt(state + FUNCTION, function);
    Memory.putInt(state + LANE, laneId);
    Memory.putInt(state + BUFFER, slot);
    return slot;
  }

  private static boolean anyForeign(long states, int count, int laneId) {
    for (int i = 0; i < count; i++) {
      long laneAndBuffer = Memory.getLong(state(states, i) + LANE);
      if ((int) laneAndBuffer != laneId && (laneAndBuffer >>> Integer.SIZE) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Turns the states' open buffers into pieces, but for those of one lane. */
  private void seal(long states, int count, int spared) {
    for (int id = 0; id < allLanes.size(); id++) {
      int laneId = id;
      if (laneId == spared
          || IntStream.range(0, count).noneMatch(i -> isOpen(state(states, i), laneId))) {
        continue;
      }
      Lane lane = allLanes.get(laneId);
      synchronized (lane.buffers()) {
        lane.aggregator()
            .batch(
                () -> {
                  for (int i = 0; i < count; i++) {
                    long state = state(states, i);
                    if (isOpen(state, laneId)) {
                      int buffer = Memory.getInt(state + BUFFER);
                      append(state, lane.aggregator().partialPiece(lane.buffers().get(buffer)));
                      lane.buffers().remove(buffer);
                      Memory.putInt(state + BUFFER, 0);
                    }
                  }
                });
      }
    }
  }

  private static boolean isOpen(long state, int laneId) {
    return Memory.getInt(state + BUFFER) != 0 && Memory.getInt(state + LANE) == laneId;
  }

  private @Nullable Object piecesOf(long state) {
    int slot = Memory.getInt(state + PIECES);
    return slot == 0 ? null : pieces.get(slot);
  }

  private void append(long state, Object added) {
    synchronized (pieces) {
      int slot = Memory.getInt(state + PIECES);
      if (slot == 0) {
        Memory.putInt(state + PIECES, pieces.add(added));
      } else {
        pieces.set(slot, new Pair(pieces.get(slot), added));
      }
    }
  }

  private static List<Object> flatten(@Nullable Object tree) {
    if (!(tree instanceof Pair)) {
      return tree == null ? List.of() : Collections.singletonList(tree);
    }
    List<Object> leaves = new ArrayList<>();
    Deque<Object> pending = new ArrayDeque<>();
    for (Object node = tree; node != null; node = pending.poll()) {
      while (node instanceof Pair(Object first, Object second)) {
        pending.push(second);
        node = first;
      }
      leaves.add(node);
    }
    return leaves;
  }

  private static long state(long states, int index) {
    return Memory.getLong(states + (long) index * Long.BYTES);
  }
}
