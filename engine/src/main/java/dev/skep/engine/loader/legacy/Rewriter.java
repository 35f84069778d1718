package dev.skep.engine.loader.legacy;

import static dev.skep.engine.loader.legacy.CodeEdits.CLASS_FILE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ConstantDescs;
import java.nio.BufferUnderflowException;
import java.util.Arrays;

/**
 * Adapts a class that was built against an older Hive to Hive 4, as it is loaded. A class that
 * needs nothing is left byte for byte as it is.
 */
public final class Rewriter {
  private final ClassIndex classes;

  /**
   * @param jars the classes that the loader defines itself
   */
  public Rewriter(ClassIndex host, ClassIndex.Source jars) {
    this.classes =
        host.plus(
            name -> {
              byte[] bytes = jars.read(name);
              return bytes == null ? null : Renames.apply(bytes);
            });
  }

  public byte[] rewrite(byte[] original) {
    try {
      return adapt(original);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
      throw new ClassFormatError("The class file is damaged: " + e);
    }
  }

  private byte[] adapt(byte[] original) {
    String text = new String(original, ISO_8859_1);
    boolean namesHive = text.contains("/hive/");
    if (!namesHive
        && !Types.namesSqlDates(text)
        && !text.contains(SerDes.INITIALIZE.descriptorString())) {
      return original;
    }
    byte[] bytes = Renames.apply(original);
    ClassModel model = CLASS_FILE.parse(bytes);
    boolean sqlDates =
        (Types.namesSqlDates(text) || text.contains("java/util/Date"))
            && !Types.namesHiveDates(text);
    Linker linker = new Linker(classes, !Arrays.equals(bytes, original), sqlDates);
    SerDes serDe = new SerDes(classes, model);
    if (!sqlDates
        && !Types.namesSqlDates(text)
        && !serDe.isOld()
        && !CodeEdits.uses(model, linker::mayRelink)) {
      return bytes;
    }
    EntryPoints entryPoints = new EntryPoints(classes, model);
    ClassTransform methods =
        (builder, element) -> {
          if (element instanceof MethodModel method) {
            CodeRewriter code = new CodeRewriter(linker, sqlDates, serDe, inspects(model, method));
            entryPoints.write(
                builder, method, (target, part) -> CodeEdits.copy(target, part, code));
          } else {
            builder.with(element);
          }
        };
    return CLASS_FILE.transformClass(
        model, methods.andThen(ClassTransform.endHandler(serDe::finish)));
  }

  private boolean inspects(ClassModel model, MethodModel method) {
    return method.methodName().equalsString("getPrimitiveJavaObject")
        && method.methodTypeSymbol().returnType().equals(ConstantDescs.CD_Object)
        && classes.isSubtype(
            model.thisClass().asInternalName(),
            Types.HIVE + "serde2/objectinspector/PrimitiveObjectInspector");
  }
}
