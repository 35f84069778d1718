package dev.skep.engine.loader.legacy;

import dev.skep.engine.loader.legacy.ClassIndex.Method;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Optional;

/** Finds what an old class's call to a method should call in Hive 4. */
final class Linker {
  /** A call instruction. A replacement is static, and takes the receiver as its first argument. */
  record Call(
      Opcode opcode, ClassDesc owner, String name, MethodTypeDesc type, boolean isInterface) {
    Call to(String newName, MethodTypeDesc newType) {
      return new Call(opcode, owner, newName, newType, isInterface);
    }
  }

  private final ClassIndex classes;
  private final boolean renamed;
  private final boolean sqlDates;

  /**
   * @param renamed whether the caller was built against the first date and timestamp writables
   * @param sqlDates whether it knows only {@code java.sql}'s dates
   */
  Linker(ClassIndex classes, boolean renamed, boolean sqlDates) {
    this.classes = classes;
    this.renamed = renamed;
    this.sqlDates = sqlDates;
  }

  /** False only if no call through this reference needs to change. */
  boolean mayRelink(MemberRefEntry reference) {
    if (reference instanceof FieldRefEntry) {
      return false;
    }
    List<ClassIndex.Type> lineage = hiveLineage(reference.owner().asSymbol());
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(reference.type().stringValue());
    return !lineage.isEmpty()
        && (renamed || declarer(lineage, reference.name().stringValue(), type).isEmpty());
  }

  /** Whether the method is Hive's own, rather than the user's or the JDK's. */
  boolean isHives(Call call) {
    return declarer(hiveLineage(call.owner()), call.name(), call.type())
        .filter(type -> type.host() && type.name().startsWith(Types.HIVE))
        .isPresent();
  }

  /** The call itself if it links or if nothing can stand in: then the JVM's error names it. */
  Call link(Call call) {
    List<ClassIndex.Type> lineage = hiveLineage(call.owner());
    if (lineage.isEmpty()) {
      return call;
    }
    if (renamed && call.owner().displayName().endsWith("WritableV2")) {
      Optional<Call> asBefore = replacement(call, FirstWritables.class);
      if (asBefore.isPresent()) {
        return asBefore.get();
      }
    }
    // Hive 4 keeps some overloads for java.sql's dates, but those read them in UTC.
    MethodTypeDesc modern = Types.modern(call.type());
    if (sqlDates
        && declarer(lineage, call.name(), modern).filter(ClassIndex.Type::host).isPresent()) {
      return call.to(call.name(), modern);
    }
    Optional<ClassIndex.Type> declarer = declarer(lineage, call.name(), call.type());
    if (declarer.isPresent()) {
      return call.to(
          EntryPoints.nameOf(classes, declarer.get(), call.name(), call.type()), call.type());
    }
    return SerDes.successor(call, lineage)
        .or(() -> counterpart(call, lineage))
        .or(() -> replacement(call, RemovedMethods.class))
        .orElse(call);
  }

  /** Empty unless the class is or extends one of Hive's. */
  private List<ClassIndex.Type> hiveLineage(ClassDesc owner) {
    String name = Types.internalName(owner);
    if (owner.isArray() || name.startsWith("java/")) {
      return List.of();
    }
    List<ClassIndex.Type> lineage = classes.lineage(name);
    return lineage.stream().anyMatch(type -> type.name().startsWith(Types.HIVE))
        ? lineage
        : List.of();
  }

  private static Optional<ClassIndex.Type> declarer(
      List<ClassIndex.Type> lineage, String name, MethodTypeDesc type) {
    return searched(lineage, name).stream().filter(owner -> owner.declares(name, type)).findFirst();
  }

  private static List<ClassIndex.Type> searched(List<ClassIndex.Type> lineage, String name) {
    return name.equals(ConstantDescs.INIT_NAME) && !lineage.isEmpty()
        ? lineage.subList(0, 1)
        : lineage;
  }

  /** Hive's method of the same name whose types changed in a way that a conversion bridges. */
  private Optional<Call> counterpart(Call call, List<ClassIndex.Type> lineage) {
    boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
    List<ClassDesc> exact = Types.modern(call.type()).parameterList();
    List<MethodTypeDesc> candidates =
        searched(lineage, call.name()).stream()
            .filter(ClassIndex.Type::host)
            .flatMap(type -> type.methods().stream())
            .filter(
                method -> method.isStatic() == isStatic && fits(call.name(), call.type(), method))
            .map(Method::type)
            .toList();
    return candidates.stream()
        .filter(type -> type.parameterList().equals(exact))
        .findFirst()
        .or(() -> candidates.stream().findFirst())
        .map(type -> call.to(call.name(), type));
  }

  private Optional<Call> replacement(Call call, Class<?> holder) {
    if (call.name().equals(ConstantDescs.INIT_NAME)) {
      return Optional.empty();
    }
    MethodTypeDesc asStatic =
        call.opcode() == Opcode.INVOKESTATIC
            ? call.type()
            : call.type().insertParameterTypes(0, call.owner());
    return classes.find(Types.internalName(holder)).orElseThrow().methods().stream()
        .filter(method -> method.isStatic() && fits(call.name(), asStatic, method))
        .findFirst()
        .map(
            method ->
                new Call(Opcode.INVOKESTATIC, Types.of(holder), call.name(), method.type(), false));
  }

  private boolean fits(String name, MethodTypeDesc given, Method method) {
    MethodTypeDesc offered = method.type();
    if (!method.name().equals(name) || offered.parameterCount() != given.parameterCount()) {
      return false;
    }
    for (int i = 0; i < given.parameterCount(); i++) {
      ClassDesc argument = given.parameterType(i);
      if (!isAssignable(argument, offered.parameterType(i))
          && !Types.modern(argument).equals(offered.parameterType(i))) {
        return false;
      }
    }
    ClassDesc wanted = given.returnType();
    return wanted.equals(ConstantDescs.CD_void)
        || Types.modern(wanted).equals(Types.modern(offered.returnType()))
        || isAssignable(offered.returnType(), wanted)
        || isAssignable(wanted, offered.returnType());
  }

  private boolean isAssignable(ClassDesc from, ClassDesc to) {
    if (from.equals(to) || (!from.isPrimitive() && to.equals(ConstantDescs.CD_Object))) {
      return true;
    }
    return from.isClassOrInterface()
        && classes.isSubtype(Types.internalName(from), Types.internalName(to));
  }
}
