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
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
      List<Entry> found = matches(uri);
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
      if (e instanceof AccessDeniedException denied && denied.getFile() instanceof String file) {
        // A pattern has led to a folder that may be a protected one, which the daemon can tell.
        context.ask(new Request.CheckPath(file, false, true));
      }
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + uri + ": " + Failures.reason(e), e);
    }
  }

  private List<Entry> matches(String uri) throws IOException {
    List<Entry> named = new ArrayList<>();
    for (Entry match : files.glob(uri)) {
      if (match.isHidden() && !match.uri().equals(uri)) {
        continue;
      }
      if (match.type() == FolderStore.Type.FOLDER) {
        files.store(uri).list(match.uri()).stream()
            .filter(entry -> !entry.isHidden())
            .forEach(named::add);
      } else {
        named.add(match);
      }
    }
    named.sort(Comparator.comparing(Entry::uri));
    List<Entry> found = new ArrayList<>();
    for (Entry entry : named) {
      found.add(plainFile(entry.uri()));
    }
    return found;
  }

  private Entry plainFile(String uri) throws IOException {
    // A match may be a link that leads where the pattern itself does not.
    context.ask(new Request.CheckPath(uri, false));
    Entry file = files.store(uri).follow(uri).orElse(null);
    if (file != null && file.type() == FolderStore.Type.FOLDER) {
      throw Syntax.invalid(
          "Invalid path: the source contains the directory "
              + uri
              + ". Name its files, as in folder/*/*");
    }
    if (file == null || file.type() != FolderStore.Type.FILE) {
      throw Syntax.invalid("Invalid path: " + uri + " is not a plain file");
    }
    return file;
  }
}
