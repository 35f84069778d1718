package dev.skep.spark.task;

import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.loader.UserCode;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The code and the folder that an executor's tasks share. The first task of a statement opens them,
 * and the last one to leave empties the folder, so it is gone however the statement ends.
 */
final class StatementFiles {
  private final UserCode userCode;
  private final boolean links;
  private final Set<Path> linked = new HashSet<>();
  private @Nullable Open open;
  private int tasks;

  private record Open(String statement, TaskStatement context, StatementCode code) {}

  /**
   * @param links whether the process's working directory lacks the statement's files
   */
  StatementFiles(Path scratch, boolean links) {
    this.userCode = new UserCode(scratch.resolve("code"));
    this.links = links;
  }

  /** Waits for the tasks of an earlier statement, which have been killed. */
  synchronized StatementCode enter(String statement, Supplier<TaskStatement> contexts)
      throws IOException, InterruptedException {
    while (open != null && !open.statement().equals(statement)) {
      wait();
    }
    if (open == null) {
      TaskStatement context = contexts.get();
      Files.createDirectories(context.folder());
      open = new Open(statement, context, userCode.open(context));
    }
    tasks++;
    return open.code();
  }

  /** Lets a function open the files that have been placed by their bare names. */
  synchronized void linkIntoWorkingDirectory() throws IOException {
    if (!links) {
      return;
    }
    try (var placed = Files.newDirectoryStream(Objects.requireNonNull(open).context().folder())) {
      for (Path file : placed) {
        Path name = file.getFileName();
        if (linked.contains(name) || name.toString().endsWith(".jar")) {
          continue;
        }
        if (Files.exists(name, LinkOption.NOFOLLOW_LINKS)) {
          throw new SkepException(
              ErrorCode.INVALID_OPERATION,
              "Spark's executor has a file of its own named "
                  + name
                  + ". Add yours under another name.");
        }
        linked.add(Files.createSymbolicLink(name, file));
      }
    }
  }

  synchronized void leave() throws IOException {
    if (--tasks > 0) {
      return;
    }
    TaskStatement context = Objects.requireNonNull(open).context();
    open = null;
    notifyAll();
    List<Throwable> failures = new ArrayList<>();
    context.close(failures::add);
    for (Path link : linked) {
      Folders.delete(link);
    }
    linked.clear();
    Folders.delete(context.folder());
    if (!failures.isEmpty()) {
      throw SkepException.from(failures.getFirst());
    }
  }
}
