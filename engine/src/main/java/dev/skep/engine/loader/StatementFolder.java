package dev.skep.engine.loader;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Resource;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The working directory while one statement runs: it holds that statement's files and no others.
 */
final class StatementFolder {
  private record Placed(Resource resource, String owner, Shelf.Copy copy) {}

  private final StatementContext context;
  private final Shelf shelf;
  private final Runnable onUse;
  private final Map<String, Placed> placed = new HashMap<>();
  private Map<String, String> files = Map.of();
  private boolean used;

  StatementFolder(StatementContext context, Shelf shelf, Runnable onUse) {
    this.onUse = onUse;
    this.context = context;
    this.shelf = shelf;
  }

  /** Notes that user code may run, and so may write here. */
  void use() {
    used = true;
    onUse.run();
  }

  /**
   * @param owner who needs the file, for the message about a clash
   * @param session the session whose end makes the copy useless, if any
   */
  void place(Resource resource, String owner, @Nullable String session) {
    use();
    Placed other = placed.get(resource.name());
    if (other != null) {
      if (!other.resource().sha256().equals(resource.sha256())) {
        throw new SkepException(
            ErrorCode.INVALID_OPERATION,
            "This statement needs two different files named %s: %s of %s, and %s of %s. Delete or rename one of them."
                .formatted(
                    resource.name(),
                    other.resource().source(),
                    other.owner(),
                    resource.source(),
                    owner));
      }
      return;
    }
    try {
      Shelf.Copy copy =
          shelf.take(resource, session, context.folder().resolve(resource.name()), context);
      placed.put(resource.name(), new Placed(resource, owner, copy));
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot place %s in the statement's folder: %s".formatted(resource.name(), e),
          e);
    }
    if (resource.kind() != Resource.Kind.JAR) {
      files = new HashMap<>(files);
      files.put(resource.name(), resource.sha256());
    }
  }

  /** The SHA-256 of each file and archive placed so far, by name. The map never changes. */
  Map<String, String> files() {
    return files;
  }

  void empty() {
    if (!used) {
      return;
    }
    try {
      placed.forEach((name, file) -> shelf.putBack(file.copy(), context.folder().resolve(name)));
      Folders.empty(context.folder());
      shelf.trim();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
