package dev.skep.engine.loader;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.skep.engine.loader.legacy.CodeEdits;
import dev.skep.engine.value.QuickText;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.BufferUnderflowException;

/** Sends a class's {@code text.set(string)} and {@code new Text(string)} to {@link QuickText}. */
final class TextCalls {
  private static final String TEXT = "org/apache/hadoop/io/Text";
  private static final ClassDesc CD_TEXT = ClassDesc.ofInternalName(TEXT);
  private static final ClassDesc CD_QUICK = ClassDesc.of(QuickText.class.getName());
  private static final MethodTypeDesc TAKES_STRING = MethodTypeDesc.of(CD_void, CD_String);

  private TextCalls() {}

  static byte[] redirect(byte[] original) {
    if (!new String(original, ISO_8859_1).contains(TEXT)) {
      return original;
    }
    try {
      ClassModel model = CodeEdits.CLASS_FILE.parse(original);
      if (!CodeEdits.uses(model, TextCalls::encodes)) {
        return original;
      }
      return CodeEdits.CLASS_FILE.transformClass(
          model,
          ClassTransform.transformingMethods(
              (method, part) -> CodeEdits.copy(method, part, TextCalls::redirect)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
      // A method at the size limit runs as it is, and the JVM names what is damaged.
      return original;
    }
  }

  private static void redirect(CodeBuilder code, CodeElement element) {
    if (!(element instanceof InvokeInstruction call) || !encodes(call.method())) {
      code.with(element);
    } else if (call.name().equalsString(INIT_NAME)) {
      set(code.swap().dup_x1().invokespecial(CD_TEXT, INIT_NAME, MTD_void));
    } else if (call.opcode() == Opcode.INVOKEVIRTUAL) {
      set(code);
    } else {
      code.with(element);
    }
  }

  private static void set(CodeBuilder code) {
    code.invokestatic(CD_QUICK, "set", TAKES_STRING.insertParameterTypes(0, CD_TEXT));
  }

  private static boolean encodes(MemberRefEntry method) {
    return method.owner().name().equalsString(TEXT)
        && (method.name().equalsString("set") || method.name().equalsString(INIT_NAME))
        && method.type().equalsString(TAKES_STRING.descriptorString());
  }
}
