package dev.skep.engine.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Message;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The Java in a CREATE FUNCTION statement. It needs no file name that fits its class. */
final class JavaSource extends SimpleJavaFileObject {
  /** An annotation processor in a jar would be code that runs while compiling. */
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-g", "-nowarn", "-Xmaxerrs", "10");

  private static final String FILE = "Function.java";

  private final String text;

  JavaSource(String text) {
    super(URI.create("string:///" + FILE), Kind.SOURCE);
    this.text = text;
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return text;
  }

  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return !simpleName.endsWith("-info");
  }

  /** A jar of its classes and its text, compiled against these jars and all that functions see. */
  Message.Compiled compile(List<Path> jars) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "LANGUAGE JAVA on a Java without its compiler. Run the server on a JDK");
    }
    List<Path> classPath = new ArrayList<>(jars);
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .forEach(classPath::add);
    classPath.addAll(HiveLib.jars());
    Path jar = Path.of(System.getProperty("java.io.tmpdir"), UUID.randomUUID() + ".jar");
    var problems = new DiagnosticCollector<JavaFileObject>();
    try {
      String className;
      try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", true));
          StandardJavaFileManager files =
              compiler.getStandardFileManager(problems, Locale.ROOT, UTF_8)) {
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(zip.getPath("/")));
        var task =
            (JavacTask) compiler.getTask(null, files, problems, OPTIONS, null, List.of(this));
        List<TypeElement> classes = ElementFilter.typesIn(task.analyze());
        check(problems);
        className =
            classes.stream()
                .min(Comparator.comparing(type -> !type.getModifiers().contains(Modifier.PUBLIC)))
                .orElseThrow(
                    () ->
                        new SkepException(
                            ErrorCode.SEMANTIC, "The function's Java declares no class"))
                .getQualifiedName()
                .toString();
        task.generate();
        check(problems);
        Files.writeString(zip.getPath(FILE), text);
      }
      return new Message.Compiled(className, Files.readAllBytes(jar));
    } finally {
      Files.deleteIfExists(jar);
    }
  }

  private void check(DiagnosticCollector<JavaFileObject> problems) {
    String errors =
        problems.getDiagnostics().stream()
            .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
            .map(this::describe)
            .collect(Collectors.joining("\n"));
    if (!errors.isEmpty()) {
      throw new SkepException(
          ErrorCode.SEMANTIC, "The function's Java does not compile:\n" + errors);
    }
  }

  private String describe(Diagnostic<?> error) {
    long line = error.getLineNumber();
    String message = error.getMessage(Locale.ROOT);
    return line < 1
        ? message
        : "line %d: %s\n    %s"
            .formatted(line, message, text.lines().skip(line - 1).findFirst().orElse("").strip());
  }
}
