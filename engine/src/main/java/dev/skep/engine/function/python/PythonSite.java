package dev.skep.engine.function.python;

import dev.skep.engine.loader.python.StatementPython;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/** One instance of a Python function: it gathers rows, and sends them to its interpreter. */
final class PythonSite {
  private final PythonCode code;
  private final Value[] inputs;
  private final ColumnBuffer[] columns;
  private final @Nullable Object[] current;
  private final boolean takesNull;
  private StatementPython.@Nullable Line line;
  private int number;
  private boolean known;
  private int rows;

  /**
   * @param inputs each gives standard writables of its type
   */
  PythonSite(PythonCode code, List<Value> inputs) {
    this.code = code;
    this.inputs = inputs.toArray(Value[]::new);
    columns =
        inputs.stream()
            .map(input -> new ColumnBuffer(Values.typeOf(input.inspector())))
            .toArray(ColumnBuffer[]::new);
    current = new Object[columns.length];
    takesNull = code.routine().calledOnNull();
  }

  /** The same, after a first column of numbers that the caller sets for each row. */
  static PythonSite numbered(PythonCode code, LongWritable number, Value[] inputs) {
    List<Value> all = new ArrayList<>(List.of(inputs));
    all.addFirst(new Values.Held(Values.writableInspector(TypeInfoFactory.longTypeInfo), number));
    return new PythonSite(code, all);
  }

  /** Takes the inputs' current values, unless a NULL among them spares the call. */
  boolean add() throws IOException {
    boolean wanted = true;
    for (int i = 0; i < inputs.length; i++) {
      current[i] = inputs[i].get();
      wanted &= takesNull || current[i] != null;
    }
    for (int i = 0; wanted && i < inputs.length; i++) {
      columns[i].add(current[i]);
    }
    rows += wanted ? 1 : 0;
    return wanted;
  }

  int rows() {
    return rows;
  }

  void drainTo(List<ByteBuffer> request) {
    for (ColumnBuffer column : columns) {
      column.drainTo(request);
    }
    rows = 0;
  }

  /** Sends the rows taken so far to a method of the host's {@code Site}, and gives its columns. */
  @Nullable Object[][] send(String step, Map<String, Object> options, List<TypeInfo> results)
      throws IOException {
    Map<String, Object> header = new HashMap<>(options);
    List<ByteBuffer> request = new ArrayList<>();
    header.putAll(Map.of("step", step, "rows", rows, "columns", columns.length));
    drainTo(request);
    // Only a scalar function leaves nothing in an interpreter, and so can go on in another.
    if (line == null || (step.equals("call") && !line.isAlive())) {
      line = code.python().line(code.definition());
      number = code.python().nextSite();
      known = false;
    }
    header.put("site", number);
    if (!known) {
      header.put("function", code.describe());
    }
    byte[] json = PythonValues.JSON.writeValueAsBytes(header);
    request.addFirst(
        ColumnBuffer.buffer(Integer.BYTES + json.length).putInt(json.length).put(json));
    ByteBuffer reply = line.exchange(request);
    known = true;
    int count = reply.getInt();
    @Nullable Object[][] values = new Object[results.size()][];
    for (int i = 0; i < values.length; i++) {
      values[i] = ColumnBuffer.read(reply, results.get(i), count);
    }
    return values;
  }
}
