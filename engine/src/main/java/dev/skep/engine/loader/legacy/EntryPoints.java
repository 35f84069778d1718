package dev.skep.engine.loader.legacy;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodSignature;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.SignatureAttribute;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The methods that Hive finds by reflection, such as {@code evaluate}. Hive 4 takes a {@code
 * java.sql.Date} in one for a struct, so such a method is renamed, and one with Hive's types, which
 * calls it, takes its name. A method that overrides one of Hive's with the old dates, as an
 * inspector's do, gets such a twin beside it.
 */
final class EntryPoints {
  private static final String SUFFIX = "$sql";
  private static final String UDF = Types.HIVE + "ql/exec/UDF";
  private static final String EVALUATOR = Types.HIVE + "ql/exec/UDAFEvaluator";
  private static final Map<String, String> OWNERS =
      Map.of(
          "evaluate", UDF,
          "iterate", EVALUATOR,
          "terminatePartial", EVALUATOR,
          "merge", EVALUATOR,
          "terminate", EVALUATOR);

  private final ClassIndex classes;
  private final ClassModel model;

  EntryPoints(ClassIndex classes, ClassModel model) {
    this.classes = classes;
    this.model = model;
  }

  /** The name that a method has once its class is rewritten. */
  static String nameOf(
      ClassIndex classes, ClassIndex.Type owner, String name, MethodTypeDesc type) {
    MethodTypeDesc modern = Types.modern(type);
    boolean moves =
        isEntryPoint(classes, owner, name) && !modern.equals(type) && !owner.declares(name, modern);
    return moves ? name + SUFFIX : name;
  }

  /** Writes any method of the class, with its parts passed through {@code body}. */
  void write(ClassBuilder builder, MethodModel method, MethodTransform body) {
    String name = method.methodName().stringValue();
    Optional<ClassIndex.Type> owner =
        classes
            .find(model.thisClass().asInternalName())
            .filter(t -> isEntryPoint(classes, t, name));
    if (owner.isEmpty()) {
      builder.transformMethod(method, body);
      if (needsTwin(method)) {
        builder.withMethodBody(
            name,
            Types.modern(method.methodTypeSymbol()),
            ClassFile.ACC_PUBLIC,
            code -> forward(code, method, name, Opcode.INVOKESPECIAL));
      }
      return;
    }
    MethodTypeDesc type = method.methodTypeSymbol();
    String newName = nameOf(classes, owner.get(), name, type);
    int flags = method.flags().flagsMask();
    if (newName.equals(name)) {
      // Dates within a list or a map show only in the generic signature.
      MethodTransform signature =
          (target, part) ->
              target.with(part instanceof SignatureAttribute old ? modern(old) : part);
      builder.transformMethod(
          method, Types.modern(type).equals(type) ? signature.andThen(body) : body);
      return;
    }
    builder.withMethod(newName, type, flags, target -> target.transform(method, body));
    builder.withMethod(
        name,
        Types.modern(type),
        flags & ~(ClassFile.ACC_ABSTRACT | ClassFile.ACC_NATIVE),
        bridge -> {
          method
              .findAttribute(Attributes.signature())
              .map(EntryPoints::modern)
              .ifPresent(bridge::with);
          bridge.withCode(code -> forward(code, method, newName, Opcode.INVOKEVIRTUAL));
        });
  }

  private boolean needsTwin(MethodModel method) {
    String name = method.methodName().stringValue();
    MethodTypeDesc modern = Types.modern(method.methodTypeSymbol());
    if (modern.equals(method.methodTypeSymbol())
        || name.equals(ConstantDescs.INIT_NAME)
        || method.code().isEmpty()
        || method.flags().has(AccessFlag.STATIC)
        || model.flags().has(AccessFlag.INTERFACE)) {
      return false;
    }
    List<ClassIndex.Type> declarers =
        classes.lineage(model.thisClass().asInternalName()).stream()
            .filter(type -> type.declares(name, modern))
            .toList();
    return !declarers.isEmpty() && declarers.getFirst().host();
  }

  private void forward(CodeBuilder code, MethodModel method, String target, Opcode call) {
    MethodTypeDesc type = method.methodTypeSymbol();
    MethodTypeDesc modern = Types.modern(type);
    boolean isStatic = method.flags().has(AccessFlag.STATIC);
    if (!isStatic) {
      code.aload(code.receiverSlot());
    }
    for (int i = 0; i < type.parameterCount(); i++) {
      code.loadLocal(TypeKind.from(type.parameterType(i)), code.parameterSlot(i));
      Conversions.convert(code, modern.parameterType(i), type.parameterType(i));
    }
    Opcode opcode = isStatic ? Opcode.INVOKESTATIC : call;
    code.invoke(opcode, model.thisClass().asSymbol(), target, type, false);
    Conversions.convert(code, type.returnType(), modern.returnType());
    code.return_(TypeKind.from(type.returnType()));
  }

  private static boolean isEntryPoint(ClassIndex classes, ClassIndex.Type owner, String name) {
    String supertype = OWNERS.get(name);
    return supertype != null
        && !owner.host()
        && !owner.isInterface()
        && classes.isSubtype(owner.name(), supertype);
  }

  private static SignatureAttribute modern(SignatureAttribute signature) {
    return SignatureAttribute.of(
        MethodSignature.parseFrom(Types.modern(signature.signature().stringValue())));
  }
}
