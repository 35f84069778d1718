package dev.skep.server.worker;

import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionUse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * The functions that a task was given. Its worker runs user code, so it may report on no others.
 */
final class GivenFunctions {
  private final Map<String, Integer> versions = new ConcurrentHashMap<>();

  GivenFunctions(SessionView view) {
    view.functions().values().forEach(this::add);
  }

  void add(FunctionDefinition function) {
    versions.put(function.name(), function.version());
  }

  List<FunctionUse> check(List<FunctionUse> reported) {
    return reported.stream()
        .filter(use -> Objects.equals(versions.get(use.name()), use.version()))
        .filter(
            use ->
                LongStream.of(use.calls(), use.nanos(), use.nulls(), use.failures())
                    .allMatch(count -> count >= 0))
        .limit(versions.size())
        .map(GivenFunctions::underOwnName)
        .toList();
  }

  /** A failure for each function that was running when its statement was ended by force. */
  List<FunctionUse> blame(List<String> marks) {
    List<String> names = marks.stream().flatMap(mark -> Arrays.stream(mark.split(", "))).toList();
    return versions.entrySet().stream()
        .filter(function -> names.contains(function.getKey()))
        .map(function -> new FunctionUse(function.getKey(), function.getValue(), 0, 0, 0, 1))
        .map(GivenFunctions::underOwnName)
        .toList();
  }

  /** What was called as {@code f@3} counts for version 3 of {@code f}. */
  private static FunctionUse underOwnName(FunctionUse use) {
    return new FunctionUse(
        FunctionDefinition.unversioned(use.name()),
        use.version(),
        use.calls(),
        use.nanos(),
        use.nulls(),
        use.failures());
  }
}
