package dev.skep.engine.function.hive;

import dev.skep.engine.function.call.JavaTable;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link GenericUDTF}. */
public final class GenericTable extends JavaTable {
  public GenericTable(Origin origin) {
    super(origin, null);
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    GenericUDTF udtf = origin.newInstance(GenericUDTF.class);
    if (running) {
      origin.configure(udtf, GenericUDTF.class, udtf::configure);
    }
    return Specialized.create(
        Instance.class,
        Initialized.class,
        arguments,
        udtf,
        arguments,
        new Object[arguments.length],
        initialize(udtf, arguments));
  }

  record Initialized(
      GenericUDTF udtf,
      Value[] arguments,
      @Nullable Object[] values,
      StructObjectInspector inspector)
      implements Instance {
    @Override
    public void forwardTo(Consumer<@Nullable Object> output) {
      udtf.setCollector(output::accept);
    }

    @Override
    public void process() throws HiveException {
      for (int i = 0; i < arguments.length; i++) {
        values[i] = arguments[i].get();
      }
      udtf.process(values);
    }

    @Override
    public void close() throws HiveException {
      udtf.close();
    }
  }

  /** Only the bytecode can tell: a {@code close} that calls nothing forwards nothing. */
  @Override
  public boolean mayForwardOnClose() {
    if (!isUserCode()) {
      return false;
    }
    try {
      Class<?> owner = implementation().getMethod("close").getDeclaringClass();
      try (InputStream file =
          owner.getResourceAsStream("/" + owner.getName().replace('.', '/') + ".class")) {
        return file == null
            || ClassFile.of().parse(file.readAllBytes()).methods().stream()
                .filter(method -> method.methodName().equalsString("close"))
                .flatMap(method -> method.code().stream())
                .flatMap(code -> code.elementStream())
                .anyMatch(InvokeInstruction.class::isInstance);
      }
    } catch (IOException | NoSuchMethodException | LinkageError e) {
      throw origin.boundary().failure(e);
    }
  }

  /** Hive's base class passes this form of {@code initialize} on to the older one. */
  private static StructObjectInspector initialize(GenericUDTF udtf, Value[] arguments)
      throws UDFArgumentException {
    StructObjectInspector rows =
        udtf.initialize(
            ObjectInspectorFactory.getStandardStructObjectInspector(
                IntStream.range(0, arguments.length).mapToObj(i -> "_col" + i).toList(),
                List.of(Values.inspectors(arguments))));
    return (StructObjectInspector) LegacyInspectors.tolerant(rows);
  }
}
