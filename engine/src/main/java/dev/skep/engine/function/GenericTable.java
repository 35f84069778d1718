package dev.skep.engine.function;

import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.engine.plan.Expr;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;

/** Adapts a {@link GenericUDTF}. */
final class GenericTable extends JavaFunction implements TableFunction {
  GenericTable(Origin origin) {
    super(origin, null);
  }

  @Override
  public StructTypeInfo rowType(List<Expr> arguments) {
    Value[] values = Values.placeholders(arguments);
    return origin
        .boundary()
        .check(
            () ->
                (StructTypeInfo)
                    Values.typeOf(initialize(origin.newInstance(GenericUDTF.class), values)));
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
  static StructObjectInspector initialize(GenericUDTF udtf, Value[] arguments)
      throws UDFArgumentException {
    StructObjectInspector rows =
        udtf.initialize(
            ObjectInspectorFactory.getStandardStructObjectInspector(
                IntStream.range(0, arguments.length).mapToObj(i -> "_col" + i).toList(),
                List.of(Values.inspectors(arguments))));
    return (StructObjectInspector) LegacyInspectors.tolerant(rows);
  }
}
