package dev.skep.engine.function.python;

import dev.skep.engine.function.call.JavaTable;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.LongWritable;
import org.jspecify.annotations.Nullable;

/** Adapts a Python generator. It gets a batch of input rows, and its rows come back in pieces. */
final class PythonTable extends JavaTable {
  /** As in {@code skep_host.py}. A shorter piece is a batch's last. */
  private static final int ROWS_PER_PIECE = 2048;

  private final PythonCode code;

  PythonTable(Origin origin, PythonCode code) {
    super(origin, origin.name());
    this.code = code;
  }

  @Override
  public boolean mayForwardOnClose() {
    return false;
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) {
    return new Bound(code.declaration().fit(name(), arguments));
  }

  private final class Bound implements Instance {
    private final LongWritable inputRow = new LongWritable();
    private final List<TypeInfo> types = new ArrayList<>(List.of(TypeInfoFactory.longTypeInfo));
    private final PythonSite site;
    private Consumer<@Nullable Object> output = _ -> {};
    private Row row = Row.empty();

    /** The number of each row's input row, and then its fields. */
    private @Nullable Object[][] piece = {{}};

    private int next;

    Bound(Value[] arguments) {
      site = PythonSite.numbered(code, inputRow, arguments);
      types.addAll(((StructTypeInfo) code.declaration().result()).getAllStructFieldTypeInfos());
    }

    @Override
    public StructObjectInspector inspector() {
      return (StructObjectInspector) Values.writableInspector(code.declaration().result());
    }

    @Override
    public void forwardTo(Consumer<@Nullable Object> output) {
      this.output = output;
    }

    @Override
    public void lookAhead(Row batch) throws IOException {
      row = batch;
      for (int index = row.first(); index < row.end(); index++) {
        row.moveTo(index);
        inputRow.set(index);
        var _ = site.add();
      }
      fetch("generate");
    }

    @Override
    public void process() throws IOException {
      while (next < piece[0].length
          && ((LongWritable) Objects.requireNonNull(piece[0][next])).get() == row.index()) {
        @Nullable Object[] fields = new Object[piece.length - 1];
        for (int i = 0; i < fields.length; i++) {
          fields[i] = piece[i + 1][next];
        }
        output.accept(fields);
        if (++next == ROWS_PER_PIECE) {
          fetch("more");
        }
      }
    }

    private void fetch(String step) throws IOException {
      piece = site.send(step, Map.of(), types);
      next = 0;
    }

    @Override
    public void close() {}
  }
}
