package dev.skep.engine.function;

import dev.skep.engine.loader.ClassFiles;
import dev.skep.engine.loader.HiveLib;
import dev.skep.engine.loader.LinkageErrors;
import dev.skep.engine.loader.StatementCode;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.sdk.Aggregate;
import dev.skep.sdk.Scalar;
import dev.skep.sdk.Table;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Description;

/** Finds the functions among the classes of some jars. Only those classes are loaded. */
public final class Survey {
  private static final List<String> SDK_ANNOTATIONS =
      Stream.of(Scalar.class, Aggregate.class, Table.class).map(Class::descriptorString).toList();

  private static final Set<String> CALLED = Set.of("evaluate", "getEvaluator", "getDisplayString");

  private final Functions functions;
  private final StatementCode code;
  private final List<Resource> resources;
  private final ClassFiles files;
  private final Map<String, Boolean> isBase = new HashMap<>();

  public Survey(Functions functions, StatementCode code, List<Resource> resources) {
    this.functions = functions;
    this.code = code;
    this.resources = resources;
    this.files = code.classFiles(resources);
  }

  public List<FunctionClass> among(List<String> classNames) {
    List<FunctionClass> found = new ArrayList<>();
    for (String name : classNames) {
      try {
        files
            .read(name)
            .filter(file -> isFunction(name, file.model()))
            .ifPresent(file -> found.add(examine(name, file.javaVersion())));
      } catch (IllegalArgumentException e) {
        String problem = "Class %s cannot be read: %s".formatted(name, e.getMessage());
        found.add(new FunctionClass(name, 0, List.of(), problem, List.of()));
      }
    }
    return found;
  }

  private FunctionClass examine(String className, int javaVersion) {
    List<FunctionInfo> declared = List.of();
    String problem = null;
    try {
      Class<?> type =
          code.loadForInspection(definition(FunctionNames.fromClassName(className), className));
      declared =
          FunctionNames.of(type).stream()
              .map(name -> functions.inspect(definition(name, className)))
              .toList();
    } catch (SkepException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      problem = e.detail();
    } catch (LinkageError e) {
      problem = "Cannot load class %s: %s".formatted(className, LinkageErrors.explain(e));
    }
    return new FunctionClass(className, javaVersion, declared, problem, files.missing(className));
  }

  private FunctionDefinition definition(String name, String className) {
    return new FunctionDefinition(name, 0, className, resources);
  }

  private boolean isFunction(String name, ClassModel model) {
    if (hasSdkAnnotation(model) || model.methods().stream().anyMatch(Survey::hasSdkAnnotation)) {
      return true;
    }
    if (!model.flags().has(AccessFlag.PUBLIC) || model.flags().has(AccessFlag.ABSTRACT)) {
      return false;
    }
    List<String> supertypes = ClassFiles.supertypes(model);
    return supertypes.stream().anyMatch(this::isBase) || isBroken(name, false, new HashSet<>());
  }

  /** Where a supertype is missing, only names can tell a broken function from a helper. */
  private boolean isBroken(String name, boolean likely, Set<String> seen) {
    boolean named = likely || FunctionNames.hasAffix(name);
    var file = files.read(name);
    if (file.isEmpty()) {
      return named && host(name).isEmpty();
    }
    ClassModel model = file.get().model();
    boolean fits =
        named
            || isAnnotated(model, List.of(Description.class.descriptorString()))
            || model.methods().stream()
                .anyMatch(method -> CALLED.contains(method.methodName().stringValue()));
    return seen.add(name)
        && ClassFiles.supertypes(model).stream().anyMatch(type -> isBroken(type, fits, seen));
  }

  /** Whether the subclasses of this one are functions. */
  private boolean isBase(String name) {
    // Noted as false first, so that a circle of supertypes ends.
    Boolean known = isBase.putIfAbsent(name, false);
    if (known != null) {
      return known;
    }
    boolean base =
        files
            .read(name)
            .map(file -> ClassFiles.supertypes(file.model()).stream().anyMatch(this::isBase))
            .orElseGet(() -> host(name).filter(Kinds::extendsBase).isPresent());
    isBase.put(name, base);
    return base;
  }

  private static Optional<Class<?>> host(String name) {
    try {
      return Optional.of(Class.forName(name, false, HiveLib.LOADER));
    } catch (ClassNotFoundException | LinkageError _) {
      return Optional.empty();
    }
  }

  private static boolean hasSdkAnnotation(AttributedElement element) {
    return isAnnotated(element, SDK_ANNOTATIONS);
  }

  private static boolean isAnnotated(AttributedElement element, List<String> types) {
    return element.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
        .flatMap(attribute -> attribute.annotations().stream())
        .anyMatch(annotation -> types.contains(annotation.className().stringValue()));
  }
}
