package dev.skep.server.function;

import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.PinnedFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The built-ins that the operator has added, and private copies of their jars. */
final class AddedBuiltins {
  /** One of them, under the name {@code _builtins.name}. */
  record Entry(FunctionInfo info, List<Resource> jars) {}

  private final Path folder;
  private volatile Map<String, Entry> byName = Map.of();

  AddedBuiltins(Path folder) {
    this.folder = folder;
  }

  List<FunctionInfo> list() {
    return byName.values().stream().map(Entry::info).toList();
  }

  /** The function, held for one statement. */
  synchronized Optional<PinnedFunction> pin(String qualifiedName) {
    Entry entry = byName.get(qualifiedName);
    if (entry == null) {
      return Optional.empty();
    }
    // Any version but 0 lets sessions share the class loader, which the jars' content decides.
    var definition =
        new FunctionDefinition(qualifiedName, 1, entry.info().className(), entry.jars());
    try {
      return Optional.of(
          PinnedFunction.open(definition, sha256 -> FileChannel.open(folder.resolve(sha256))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Puts these in the place of all others.
   *
   * @param content where to move a jar from, by its SHA-256, if it is new
   */
  synchronized void replace(Map<String, Entry> entries, Function<String, Path> content)
      throws IOException {
    Set<String> needed =
        entries.values().stream()
            .flatMap(entry -> entry.jars().stream().map(Resource::sha256))
            .collect(Collectors.toSet());
    Files.createDirectories(folder);
    for (String sha256 : needed) {
      if (!Files.exists(folder.resolve(sha256))) {
        Files.move(content.apply(sha256), folder.resolve(sha256));
      }
    }
    byName = Map.copyOf(entries);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (!needed.contains(file.getFileName().toString())) {
          Files.delete(file);
        }
      }
    }
  }
}
