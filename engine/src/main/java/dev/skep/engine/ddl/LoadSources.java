package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.FolderStore;
import dev.skep.storage.FolderStore.Entry;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Finds the files that LOAD DATA names: one file, those of a folder, or the matches of a glob. */
public record LoadSources(StatementContext context, FileSystems files) {
  public List<Entry> find(String named, boolean local) {
    String uri = context.ask(new Request.CheckPath(named, false, local)).orElseThrow();
    Path path = Uris.localPath(uri);
    if (local && path == null) {
      throw Syntax.invalid(
          "LOAD DATA LOCAL takes a path on the server, not " + uri + ". Leave out LOCAL.");
    }
    try {
      List<Entry> found =
          path != null && Files.isRegularFile(path) ? List.of(plainFile(uri)) : matches(uri);
      if (found.isEmpty()) {
        throw Syntax.invalid(
            "Invalid path '%s': No files matching path %s%s"
                .formatted(
                    named,
                    uri,
                    path == null
                        ? ""
                        : " on the server. To send a file from your own machine, use UPLOAD DATA."));
      }
      return found;
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + uri + ": " + Failures.reason(e), e);
    }
  }

  private List<Entry> matches(String uri) throws IOException {
    FileSystem system = files.hadoop(uri);
    var pattern = Uris.hadoopPath(uri);
    FileStatus[] matches =
        system.exists(pattern)
            ? new FileStatus[] {system.getFileStatus(pattern)}
            : Objects.requireNonNullElse(
                system.globStatus(pattern, LoadSources::isVisible), new FileStatus[0]);
    List<FileStatus> statuses = new ArrayList<>();
    for (FileStatus match : matches) {
      statuses.addAll(
          match.isDirectory()
              ? Arrays.asList(system.listStatus(match.getPath(), LoadSources::isVisible))
              : List.of(match));
    }
    statuses.sort(Comparator.comparing(FileStatus::getPath));
    List<Entry> found = new ArrayList<>();
    for (FileStatus status : statuses) {
      found.add(checked(status));
    }
    return found;
  }

  private Entry checked(FileStatus status) throws IOException {
    String uri = status.getPath().toString();
    if (status.isDirectory()) {
      throw Syntax.invalid(
          "Invalid path: the source contains the directory "
              + uri
              + ". Name its files, as in folder/*/*");
    }
    // A match may be a link that leads where the pattern itself does not.
    context.ask(new Request.CheckPath(uri, false));
    return plainFile(uri);
  }

  private Entry plainFile(String uri) throws IOException {
    return files
        .store(uri)
        .follow(uri)
        .filter(entry -> entry.type() == FolderStore.Type.FILE)
        .orElseThrow(() -> Syntax.invalid("Invalid path: " + uri + " is not a plain file"));
  }

  private static boolean isVisible(org.apache.hadoop.fs.Path path) {
    return Uris.isVisible(path.getName());
  }
}
