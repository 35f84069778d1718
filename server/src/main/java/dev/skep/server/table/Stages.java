package dev.skep.server.table;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.registry.table.Leftover;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Folders;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The folders that one statement was given to write into. A commit takes files from these only. */
final class Stages implements AutoCloseable {
  /** The name of a stage in a location begins with this, which hides it from readers. */
  static final String PREFIX = ".skep-stage-";

  private final TableStorage storage;
  private final Path workerFolder;
  private final String entry = UUID.randomUUID().toString();
  private final List<Leftover> inLocations = new ArrayList<>();

  /** Where each of the worker's stages is now. */
  private final Map<Path, Path> inWorker = new HashMap<>();

  Stages(TableStorage storage, Path workerFolder) {
    this.storage = storage;
    this.workerFolder = workerFolder;
  }

  Path forWarehouse() throws IOException {
    Path stage = Files.createDirectory(workerFolder.resolve("stage-" + UUID.randomUUID()));
    inWorker.put(stage, stage);
    return stage;
  }

  /** A hidden folder, from which files reach the location by renaming. */
  String in(String location) throws IOException {
    String stage = Uris.child(location, PREFIX + UUID.randomUUID());
    FolderStore store = storage.stores().of(stage);
    store.makeFolder(location);
    inLocations.add(new Leftover(Leftover.Kind.NEW, stage, 0));
    storage.journal().put(entry, inLocations);
    store.makeFolder(stage);
    return stage;
  }

  /** Takes a staged file out of the worker's reach, and tells where it is now. */
  Path takeFile(String named) throws IOException {
    Path path = Path.of(named).normalize();
    Path stage =
        inWorker.keySet().stream()
            .filter(path::startsWith)
            .findAny()
            .orElseThrow(() -> notStaged(named));
    Path taken = storage.temporary().toRealPath().resolve(stage.getFileName());
    if (stage.equals(inWorker.put(stage, taken))) {
      Files.move(stage, taken);
    }
    Path file = taken.resolve(stage.relativize(path));
    if (!file.toRealPath().equals(file) || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      throw notStaged(named);
    }
    return file;
  }

  /** Refuses any URI but that of a file directly in a stage of the remote warehouse. */
  void checkRemoteFile(String named) {
    String stage = Uris.parent(named);
    if (!named.substring(stage.length()).matches("/\\w[\\w.-]*")
        || inLocations.stream().noneMatch(known -> known.uri().equals(stage))
        || !storage.warehouse().remote().equals(Optional.of(Uris.parent(stage)))) {
      throw notStaged(named);
    }
  }

  /** The URI of a folder, if it is a stage in a location or lies in one. */
  String folder(String named) throws IOException {
    String uri = storage.locations().check(named, false);
    String stage =
        inLocations.stream()
            .map(Leftover::uri)
            .filter(known -> Uris.isWithin(uri, known))
            .findAny()
            .orElseThrow(() -> notStaged(named));
    for (String step = uri; Uris.isWithin(step, stage); step = Uris.parent(step)) {
      if (step.endsWith("/..")
          || storage
              .stores()
              .of(step)
              .find(step)
              .filter(found -> found.type() != FolderStore.Type.FOLDER)
              .isPresent()) {
        throw notStaged(named);
      }
    }
    return uri;
  }

  @Override
  public void close() throws IOException {
    if (!inLocations.isEmpty()) {
      storage.sweeper().clear(entry, List.of());
    }
    for (Path stage : inWorker.values()) {
      Folders.delete(stage);
    }
  }

  private static SkepException notStaged(String path) {
    return new SkepException(ErrorCode.NOT_ALLOWED, path + " was not staged by this statement");
  }
}
