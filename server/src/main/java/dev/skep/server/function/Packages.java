package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.function.Routine;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.session.Invocation;
import dev.skep.server.worker.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds the functions in the packages of a session's jars. A worker looks at the classes. */
final class Packages {
  /** The package that holds all others. */
  static final String ROOT = "";

  private static final String CLASS = ".class";

  private final Fetcher fetcher;
  private final Workers workers;

  Packages(Fetcher fetcher, Workers workers) {
    this.fetcher = fetcher;
    this.workers = workers;
  }

  /**
   * The function classes in a package and in those below it.
   *
   * @param searched where the classes must be
   * @param resources all that they may use, the searched jars included
   */
  List<FunctionClass> survey(
      Invocation call, String name, List<Resource> searched, List<Resource> resources) {
    String prefix = name.equals(ROOT) ? "" : name + ".";
    Set<String> classes = new TreeSet<>();
    for (Resource jar : jars(searched)) {
      try (ZipFile zip = new ZipFile(fetcher.code(call).file(jar.sha256()).toFile())) {
        zip.stream()
            .map(ZipEntry::getName)
            // A dash marks what is no class of a package, such as META-INF and module-info.
            .filter(entry -> entry.endsWith(CLASS) && !entry.contains("-"))
            .map(entry -> entry.substring(0, entry.length() - CLASS.length()).replace('/', '.'))
            .filter(type -> type.startsWith(prefix))
            .forEach(classes::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return classes.isEmpty() ? List.of() : workers.survey(call, List.copyOf(classes), resources);
  }

  /** The same jars or, if the first is a source file, its jar and then the others. */
  List<Resource> compileFirst(Invocation call, List<Resource> files) {
    if (!FunctionCode.isJava(files.getFirst())) {
      return files;
    }
    SessionCode code = fetcher.code(call);
    return new FunctionCode("", files, Routine.JAVA_FILE)
        .compiled(call, workers, code, code.jars())
        .files();
  }

  /** Every function of a package, by name. Throws if there is none, or if any cannot be used. */
  List<FunctionInfo> all(
      Invocation call, String name, List<Resource> searched, List<Resource> resources) {
    List<String> problems = new ArrayList<>();
    List<FunctionInfo> found = usable(survey(call, name, searched, resources), problems::add);
    if (found.isEmpty() && problems.isEmpty()) {
      List<String> jars = jars(searched).stream().map(Resource::name).toList();
      problems.add(
          jars.isEmpty()
              ? "There is no jar to search. Add one with ADD JAR or USING JAR."
              : "It has no function class in " + String.join(", ", jars));
    }
    if (!problems.isEmpty()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "No function of package '%s' was created. %s"
              .formatted(name, String.join("\n", problems)));
    }
    return found;
  }

  /** The functions that load and have a name to themselves, by name. */
  static List<FunctionInfo> usable(List<FunctionClass> classes, Consumer<String> problems) {
    Map<String, FunctionInfo> byName = new TreeMap<>();
    Set<String> contested = new TreeSet<>();
    for (FunctionClass type : classes) {
      if (type.problem() instanceof String problem) {
        problems.accept(problem);
      }
      for (FunctionInfo function : type.functions()) {
        if (!FunctionGrammar.isValidName(function.name())) {
          problems.accept(
              "Class %s gives the name '%s'. %s"
                  .formatted(type.name(), function.name(), FunctionGrammar.NAME_RULE));
        } else if (byName.putIfAbsent(function.name(), function) instanceof FunctionInfo other) {
          contested.add(function.name());
          problems.accept(
              "Classes %s and %s are both named %s."
                  .formatted(other.className(), type.name(), function.name()));
        }
      }
    }
    byName.keySet().removeAll(contested);
    return List.copyOf(byName.values());
  }

  static List<Resource> jars(List<Resource> resources) {
    return resources.stream().filter(resource -> resource.kind() == Resource.Kind.JAR).toList();
  }
}
