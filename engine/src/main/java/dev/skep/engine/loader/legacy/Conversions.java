package dev.skep.engine.loader.legacy;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;

/** Emits the code that turns the value on top of the stack from one type into another. */
final class Conversions {
  private static final ClassDesc VALUES = Types.of(LegacyValues.class);
  private static final MethodTypeDesc ONE_VALUE = MethodTypeDesc.of(CD_Object, CD_Object);
  private static final ClassDesc ARRAY_LIST = Types.of(ArrayList.class);

  private Conversions() {}

  static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
    if (from.equals(to)) {
      return;
    }
    if (to.equals(CD_void)) {
      if (TypeKind.from(from).slotSize() == 2) {
        code.pop2();
      } else {
        code.pop();
      }
      return;
    }
    boolean isDate = Types.modern(from).equals(Types.modern(to));
    if (isDate && to.isArray()) {
      code.ldc(to.componentType());
      code.invokestatic(VALUES, "toArray", MethodTypeDesc.of(CD_Object, CD_Object, CD_Class));
    } else if (isDate && Types.modern(from).equals(to)) {
      toHive(code);
    } else if (isDate) {
      toSql(code);
    } else if (from.equals(CD_List) && to.equals(ARRAY_LIST)) {
      code.invokestatic(VALUES, "toArrayList", MethodTypeDesc.of(ARRAY_LIST, CD_List));
    }
    code.checkcast(to);
  }

  static void toHive(CodeBuilder code) {
    code.invokestatic(VALUES, "toHive", ONE_VALUE);
  }

  static void toSql(CodeBuilder code) {
    code.invokestatic(VALUES, "toSql", ONE_VALUE);
  }
}
