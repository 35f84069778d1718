package dev.skep.engine.loader.legacy;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import dev.skep.engine.loader.legacy.Linker.Call;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.util.List;
import java.util.Set;

/** Rewrites the instructions at which one method of an old class meets Hive. It adds no branch. */
final class CodeRewriter implements CodeTransform {
  private static final Set<String> DATES =
      Set.of("java/sql/Date", "java/sql/Timestamp", "java/util/Date");

  private final Linker linker;
  private final boolean sqlDates;
  private final SerDes serDe;
  private final boolean returnsToHive;

  /** Objects made by {@code new} whose constructors are yet to be called. */
  private int unconstructed;

  /**
   * @param sqlDates whether the class expects {@code java.sql}'s dates where Hive's API says Object
   * @param returnsToHive whether Hive takes the Object that the method returns for one of its dates
   */
  CodeRewriter(Linker linker, boolean sqlDates, SerDes serDe, boolean returnsToHive) {
    this.returnsToHive = returnsToHive;
    this.linker = linker;
    this.sqlDates = sqlDates;
    this.serDe = serDe;
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    switch (element) {
      case InvokeInstruction invoke -> {
        Call old =
            new Call(
                invoke.opcode(),
                invoke.owner().asSymbol(),
                invoke.name().stringValue(),
                invoke.typeSymbol(),
                invoke.isInterface());
        boolean constructs = old.name().equals(INIT_NAME);
        boolean constructsThis = constructs && unconstructed == 0;
        unconstructed -= constructs && !constructsThis ? 1 : 0;
        call(code, old, linker.link(serDe.redirect(old, constructsThis)));
      }
      case TypeCheckInstruction check
          when sqlDates && DATES.contains(check.type().asInternalName()) -> {
        Conversions.toSql(code);
        code.with(check);
      }
      case ReturnInstruction end when returnsToHive -> {
        Conversions.toHive(code);
        code.with(end);
      }
      case NewObjectInstruction created -> {
        unconstructed++;
        code.with(created);
      }
      default -> code.with(element);
    }
  }

  private void call(CodeBuilder code, Call old, Call call) {
    List<ClassDesc> given = old.type().parameterList();
    List<ClassDesc> taken = call.type().parameterList();
    boolean keepsReceiver = old.opcode() == call.opcode();
    // A replacement's first parameter is the receiver, which stays where it is on the stack.
    int first = keepsReceiver ? 0 : taken.size() - given.size();
    List<ClassDesc> wanted = taken.subList(first, first + given.size());
    boolean objectsToHive = sqlDates && wanted.contains(CD_Object) && linker.isHives(call);
    if (objectsToHive || !given.equals(wanted)) {
      convertArguments(code, given, wanted, objectsToHive);
    }
    for (int added = first + given.size(); added < taken.size(); added++) {
      code.aconst_null();
    }
    code.invoke(call.opcode(), call.owner(), call.name(), call.type(), call.isInterface());
    Conversions.convert(code, call.type().returnType(), old.type().returnType());
  }

  private static void convertArguments(
      CodeBuilder code, List<ClassDesc> given, List<ClassDesc> wanted, boolean objectsToHive) {
    int[] slots = new int[given.size()];
    for (int i = given.size() - 1; i >= 0; i--) {
      TypeKind kind = TypeKind.from(given.get(i));
      slots[i] = code.allocateLocal(kind);
      code.storeLocal(kind, slots[i]);
    }
    for (int i = 0; i < given.size(); i++) {
      code.loadLocal(TypeKind.from(given.get(i)), slots[i]);
      if (objectsToHive && wanted.get(i).equals(CD_Object)) {
        Conversions.toHive(code);
      } else {
        Conversions.convert(code, given.get(i), wanted.get(i));
      }
    }
  }
}
