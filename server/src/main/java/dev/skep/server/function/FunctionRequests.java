package dev.skep.server.function;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.PinnedFunction;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.session.Role;
import dev.skep.server.worker.Dispatch;
import dev.skep.server.worker.RequestHandlers;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives one statement its permanent functions, and copies of the files that it may have. */
public final class FunctionRequests {
  private final FunctionCatalog catalog;
  private final AddedBuiltins added;
  private final AttachedFunctions attached;
  private final Fetcher fetcher;
  private final Dispatch dispatch;

  /** A statement sees one version of each function, however often it asks. */
  private final Map<QualifiedName, Optional<FunctionDefinition>> given = new HashMap<>();

  private final Map<String, FileChannel> storeFiles = new HashMap<>();

  private FunctionRequests(
      FunctionCatalog catalog,
      AddedBuiltins added,
      AttachedFunctions attached,
      Fetcher fetcher,
      Dispatch dispatch) {
    this.catalog = catalog;
    this.added = added;
    this.attached = attached;
    this.fetcher = fetcher;
    this.dispatch = dispatch;
  }

  static RequestHandlers handlers(
      FunctionCatalog catalog, AddedBuiltins added, AttachedFunctions attached, Fetcher fetcher) {
    return dispatch -> {
      FunctionRequests requests = new FunctionRequests(catalog, added, attached, fetcher, dispatch);
      dispatch.on(Request.GetFunction.class, requests::function);
      dispatch.on(Request.Localize.class, requests::localize);
      dispatch.on(Request.Require.class, requests::require);
    };
  }

  private @Nullable FunctionDefinition function(Request.GetFunction request) {
    return given
        .computeIfAbsent(
            request.name(),
            name ->
                pin(name)
                    .map(pinned -> hold(name, pinned))
                    .or(() -> attached.definition(dispatch.invocation(), name)))
        .orElse(null);
  }

  private Optional<PinnedFunction> pin(QualifiedName name) {
    return name.database().equals(Database.BUILTINS)
        ? added.pin(name.toString())
        : catalog.pin(name);
  }

  private FunctionDefinition hold(QualifiedName name, PinnedFunction pinned) {
    dispatch.own(pinned);
    attached.catalogs().rights(dispatch.session().user()).requireCall(name);
    storeFiles.putAll(pinned.files());
    return pinned.definition();
  }

  /** The path may come from an argument of the function, so it is the caller's to name. */
  private Resource[] require(Request.Require request) {
    dispatch
        .session()
        .user()
        .require(Role.DEVELOPER, "Calling a function that fetches " + request.source());
    if (request.kind() == Resource.Kind.JAR) {
      dispatch.invocation().clearance().requireOwnCode();
    }
    return fetcher
        .fetch(dispatch.invocation(), request.kind(), request.source())
        .toArray(Resource[]::new);
  }

  private String localize(Request.Localize request) {
    // A new name directly in the worker's folder: no link that user code made can redirect it.
    Path copy = dispatch.workerFolder().resolve("resource-" + UUID.randomUUID());
    FileChannel stored = storeFiles.get(request.sha256());
    try (FileChannel own = stored == null ? openSessionFile(request.sha256()) : null;
        FileChannel target = FileChannel.open(copy, CREATE_NEW, WRITE)) {
      FileChannel source = Objects.requireNonNullElse(stored, own);
      for (long done = 0; done < source.size(); ) {
        done += source.transferTo(done, source.size() - done, target);
      }
      return copy.toString();
    } catch (IOException e) {
      copy.toFile().delete();
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot copy a resource for this statement: " + e.getMessage(),
          e);
    }
  }

  private FileChannel openSessionFile(String sha256) throws IOException {
    if (sha256.matches("[0-9a-f]{64}")) {
      Path file = fetcher.code(dispatch.invocation()).file(sha256);
      if (Files.exists(file)) {
        return FileChannel.open(file);
      }
    }
    throw new SkepException(ErrorCode.NOT_ALLOWED, "this statement has no resource " + sha256);
  }
}
