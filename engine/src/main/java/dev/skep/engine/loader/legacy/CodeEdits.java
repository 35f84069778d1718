package dev.skep.engine.loader.legacy;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.function.Predicate;

/** Edits that add no branch, so that a class's own stack maps still hold and are copied. */
public final class CodeEdits {
  public static final ClassFile CLASS_FILE =
      ClassFile.of(
          ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.DeadCodeOption.KEEP_DEAD_CODE);

  private CodeEdits() {}

  /** Whether the class uses such a method or field, and so is worth editing. */
  public static boolean uses(ClassModel model, Predicate<MemberRefEntry> wanted) {
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member && wanted.test(member)) {
        return true;
      }
    }
    return false;
  }

  /** Copies a part of a method, with the edit if it is the code. */
  public static void copy(MethodBuilder method, MethodElement part, CodeTransform edit) {
    if (part instanceof CodeModel code) {
      method.transformCode(
          code,
          edit.andThen(
              CodeTransform.endHandler(
                  builder ->
                      code.findAttribute(Attributes.stackMapTable())
                          .ifPresent(
                              maps -> builder.with(StackMapTableAttribute.of(maps.entries()))))));
    } else {
      method.with(part);
    }
  }
}
