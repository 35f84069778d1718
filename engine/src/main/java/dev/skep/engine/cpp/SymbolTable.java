package dev.skep.engine.cpp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The dynamic symbols of a 64-bit ELF library.
 *
 * @param functions those that it exports
 * @param all with its data, and what it needs of others
 */
record SymbolTable(List<String> functions, List<String> all) {
  /** The magic number, then the marks for 64 bits and little-endian. */
  private static final MemorySegment START =
      MemorySegment.ofArray(new byte[] {0x7f, 'E', 'L', 'F', 2, 1});

  private static final Map<Integer, String> MACHINES = Map.of(62, "amd64", 183, "aarch64");
  private static final int SECTION_BYTES = 64;
  private static final int SYMBOL_BYTES = 24;
  private static final int SHT_DYNSYM = 11;
  private static final int STT_FUNC = 2;
  private static final int STT_GNU_IFUNC = 10;
  private static final int STB_WEAK = 2;
  private static final int STB_GNU_UNIQUE = 10;

  /**
   * Reads the table, and makes its unique symbols weak in the file. GCC marks the statics of inline
   * functions and templates as unique in the process, so a rebuilt library would use its
   * predecessor's, and neither could be unloaded.
   *
   * @throws IllegalArgumentException with the reason, if this machine cannot load the file
   */
  static SymbolTable readAndWeaken(Path copy) throws IOException {
    try (FileChannel channel = FileChannel.open(copy, READ, WRITE);
        Arena arena = Arena.ofConfined()) {
      MemorySegment file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
      checkHeader(file);
      long sections = file.get(JAVA_LONG_UNALIGNED, 40);
      for (long i = 0; i < unsignedShort(file, 60); i++) {
        long section = sections + i * SECTION_BYTES;
        if (file.get(JAVA_INT_UNALIGNED, section + 4) == SHT_DYNSYM) {
          long names = sections + (long) file.get(JAVA_INT_UNALIGNED, section + 40) * SECTION_BYTES;
          return read(content(file, section), content(file, names));
        }
      }
      throw new IllegalArgumentException("it has no dynamic symbols. Build it with -shared -fPIC");
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("it is cut short or damaged", e);
    }
  }

  private static void checkHeader(MemorySegment file) {
    if (file.mismatch(START) != START.byteSize()) {
      throw new IllegalArgumentException("it is not a shared library for 64-bit Linux");
    }
    String machine = MACHINES.getOrDefault(unsignedShort(file, 18), "another processor");
    String own = System.getProperty("os.arch");
    if (!machine.equals(own)) {
      throw new IllegalArgumentException(
          "it was built for %s, and this server runs on %s".formatted(machine, own));
    }
  }

  private static SymbolTable read(MemorySegment symbols, MemorySegment names) {
    List<String> functions = new ArrayList<>();
    List<String> all = new ArrayList<>();
    for (long at = 0; at < symbols.byteSize(); at += SYMBOL_BYTES) {
      String name = names.getString(symbols.get(JAVA_INT_UNALIGNED, at));
      int info = Byte.toUnsignedInt(symbols.get(JAVA_BYTE, at + 4));
      int type = info & 0xf;
      boolean defined = unsignedShort(symbols, at + 6) != 0;
      if (info >> 4 == STB_GNU_UNIQUE) {
        symbols.set(JAVA_BYTE, at + 4, (byte) ((STB_WEAK << 4) | type));
      }
      if (defined && (type == STT_FUNC || type == STT_GNU_IFUNC)) {
        functions.add(name);
      }
      all.add(name);
    }
    return new SymbolTable(functions, all);
  }

  private static MemorySegment content(MemorySegment file, long section) {
    return file.asSlice(
        file.get(JAVA_LONG_UNALIGNED, section + 24), file.get(JAVA_LONG_UNALIGNED, section + 32));
  }

  private static int unsignedShort(MemorySegment bytes, long offset) {
    return Short.toUnsignedInt(bytes.get(JAVA_SHORT_UNALIGNED, offset));
  }
}
