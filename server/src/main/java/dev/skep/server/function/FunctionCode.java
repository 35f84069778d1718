package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.wire.Message;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.session.Invocation;
import dev.skep.server.worker.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a new function runs: its class and its own files, once any Java in it is compiled. */
record FunctionCode(String className, List<Resource> files, @Nullable Routine routine) {
  private static final long LONGEST_SOURCE = 16 << 20;

  /**
   * @param others further jars that its Java may use
   */
  FunctionCode compiled(Invocation call, Workers workers, SessionCode code, List<Resource> others) {
    if (routine == null || routine.language() != Routine.Language.JAVA) {
      if (routine != null && !Packages.jars(files).isEmpty()) {
        throw new SkepException(
            ErrorCode.SEMANTIC, "A function in PYTHON takes a FILE or an ARCHIVE, and no JAR");
      }
      return this;
    }
    List<Resource> own = new ArrayList<>(files);
    String java = routine.body();
    if (java.isBlank()) {
      List<Resource> sources = files.stream().filter(FunctionCode::isJava).toList();
      if (sources.size() != 1) {
        throw new SkepException(
            ErrorCode.SEMANTIC,
            "A function in JAVA needs AS and its class, or USING FILE and one .java file");
      }
      own.removeAll(sources);
      java = read(sources.getFirst(), code);
    }
    Message.Compiled compiled =
        workers.compile(
            call, java, Stream.concat(own.stream(), others.stream()).distinct().toList());
    own.addFirst(code.keepCompiled(compiled.jar()));
    return new FunctionCode(
        className.isEmpty() ? compiled.className() : className, own, routine.withBody(java));
  }

  static boolean isJava(Resource file) {
    return file.kind() == Resource.Kind.FILE && file.name().endsWith(".java");
  }

  static String read(Resource source, SessionCode code) {
    Path file = code.file(source.sha256());
    try {
      if (Files.size(file) > LONGEST_SOURCE) {
        throw new IOException("it is larger than %d MiB".formatted(LONGEST_SOURCE >> 20));
      }
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot read %s as Java in UTF-8: %s".formatted(source.name(), e.getMessage()),
          e);
    }
  }
}
