package dev.skep.engine.loader.legacy;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import dev.skep.engine.loader.legacy.Linker.Call;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Optional;

/**
 * Adapts a SerDe from before Hive 4, which has an {@code initialize} of two arguments and may not
 * extend {@code AbstractSerDe} at all.
 */
final class SerDes {
  private static final String NAME = "initialize";
  private static final String BASE = Types.HIVE + "serde2/AbstractSerDe";
  private static final ClassDesc PROPERTIES = ClassDesc.of("java.util.Properties");
  private static final ClassDesc LEGACY_BASE =
      ClassDesc.of(SerDes.class.getPackageName(), "LegacySerDe");

  static final MethodTypeDesc INITIALIZE =
      MethodTypeDesc.of(CD_void, ClassDesc.of("org.apache.hadoop.conf.Configuration"), PROPERTIES);
  private static final MethodTypeDesc SUCCESSOR = INITIALIZE.insertParameterTypes(2, PROPERTIES);

  private final ClassDesc self;
  private final boolean needsInitialize;
  private final boolean needsBase;

  SerDes(ClassIndex classes, ClassModel model) {
    this.self = model.thisClass().asSymbol();
    String name = model.thisClass().asInternalName();
    Optional<ClassIndex.Type> serDe =
        classes
            .find(name)
            .filter(type -> !type.isInterface())
            .filter(_ -> classes.isSubtype(name, Types.HIVE + "serde2/SerDe"));
    this.needsInitialize =
        serDe.filter(t -> t.declares(NAME, INITIALIZE) && !t.declares(NAME, SUCCESSOR)).isPresent();
    this.needsBase = serDe.filter(t -> t.supertypes().contains("java/lang/Object")).isPresent();
  }

  /** For a call of the old {@code initialize} on a SerDe of Hive's: no partition properties. */
  static Optional<Call> successor(Call call, List<ClassIndex.Type> lineage) {
    boolean matches =
        call.name().equals(NAME)
            && call.type().equals(INITIALIZE)
            && lineage.stream().anyMatch(type -> type.name().equals(BASE));
    return matches ? Optional.of(call.to(NAME, SUCCESSOR)) : Optional.empty();
  }

  boolean isOld() {
    return needsInitialize || needsBase;
  }

  /** A class that gets a new superclass must call that one's constructor. */
  Call redirect(Call call, boolean constructsThis) {
    return needsBase && constructsThis && call.owner().equals(CD_Object)
        ? new Call(call.opcode(), LEGACY_BASE, INIT_NAME, call.type(), false)
        : call;
  }

  void finish(ClassBuilder builder) {
    if (needsBase) {
      builder.withSuperclass(LEGACY_BASE);
    }
    if (needsInitialize) {
      builder.withMethodBody(
          NAME,
          SUCCESSOR,
          ClassFile.ACC_PUBLIC,
          code ->
              code.aload(0)
                  .aload(1)
                  .aload(2)
                  .aload(3)
                  .invokestatic(
                      ClassDesc.ofInternalName(Types.HIVE + "serde2/SerDeUtils"),
                      "createOverlayedProperties",
                      MethodTypeDesc.of(PROPERTIES, PROPERTIES, PROPERTIES))
                  .invokevirtual(self, NAME, INITIALIZE)
                  .return_());
    }
  }
}
