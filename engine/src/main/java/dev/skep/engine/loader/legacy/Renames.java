package dev.skep.engine.loader.legacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Points a class at the successors of the Hive classes that it names. This works on the constant
 * pool's text, which reaches descriptors, generic signatures and stack maps all at once.
 */
public final class Renames {
  private static final String HERE = "dev/skep/engine/loader/legacy/";
  private static final Map<String, String> SUCCESSORS =
      Map.of(
          Types.HIVE + "serde2/io/DateWritable",
          Types.HIVE + "serde2/io/DateWritableV2",
          Types.HIVE + "serde2/io/TimestampWritable",
          Types.HIVE + "serde2/io/TimestampWritableV2",
          Types.HIVE + "serde2/AbstractDeserializer",
          HERE + "LegacySerDe",
          Types.HIVE + "serde2/AbstractSerializer",
          HERE + "LegacySerDe",
          Types.HIVE + "ql/exec/NumericUDAF",
          HERE + "NumericAggregate",
          "org/apache/hive/common/util/DateParser",
          HERE + "SqlDateParser");
  private static final Pattern OLD_NAME =
      Pattern.compile("(" + String.join("|", SUCCESSORS.keySet()) + ")(?![A-Za-z$])");
  private static final int POOL_COUNT_OFFSET = 8;

  private Renames() {}

  /** The internal name of the class that takes this one's place, or else its own. */
  public static String successor(String internalName) {
    return SUCCESSORS.getOrDefault(internalName, internalName);
  }

  /** The same array if nothing is renamed. */
  static byte[] apply(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    if (!OLD_NAME.matcher(text).find() || Types.namesHiveDates(text)) {
      return classFile;
    }
    ByteBuffer in = ByteBuffer.wrap(classFile).position(POOL_COUNT_OFFSET);
    ByteArrayDataOutput out = ByteStreams.newDataOutput(classFile.length);
    int count = in.getChar();
    out.write(classFile, 0, in.position());
    for (int index = 1; index < count; index++) {
      int tag = in.get();
      out.writeByte(tag);
      int size = tag == PoolEntry.TAG_UTF8 ? in.getChar() : sizeOf(tag);
      String body = text.substring(in.position(), in.position() + size);
      in.position(in.position() + size);
      if (tag == PoolEntry.TAG_UTF8) {
        body = OLD_NAME.matcher(body).replaceAll(old -> SUCCESSORS.get(old.group(1)));
        out.writeShort(body.length());
      } else if (size == Long.BYTES) {
        index++;
      }
      out.write(body.getBytes(ISO_8859_1));
    }
    out.write(classFile, in.position(), in.remaining());
    return out.toByteArray();
  }

  private static int sizeOf(int tag) {
    return switch (tag) {
      case PoolEntry.TAG_CLASS,
          PoolEntry.TAG_STRING,
          PoolEntry.TAG_METHOD_TYPE,
          PoolEntry.TAG_MODULE,
          PoolEntry.TAG_PACKAGE ->
          2;
      case PoolEntry.TAG_METHOD_HANDLE -> 3;
      case PoolEntry.TAG_LONG, PoolEntry.TAG_DOUBLE -> Long.BYTES;
      default -> 4;
    };
  }
}
