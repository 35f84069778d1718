package dev.skep.server.resource;

import com.google.common.base.Throwables;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Archive;
import dev.skep.protocol.function.Resource;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Invocation;
import dev.skep.storage.FolderStore;
import dev.skep.storage.PathPolicy.Use;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Copies resources from wherever they are into a session's folder, and checks them. */
public final class Fetcher {
  private record Fetched(Resource resource, Copy copy) {
    Fetched(Resource.Kind kind, String name, String source, Copy copy) {
      this(new Resource(kind, name, copy.sha256(), source), copy);
    }
  }

  private interface Copier {
    List<Fetched> into(Path scratch) throws IOException;
  }

  private final Home home;
  private final FileAccess files;
  private final Uploads uploads;
  private final long mostBytes;
  private final Duration patience;
  private final List<String> repositories;

  public Fetcher(Home home, Settings settings, FileAccess files, Uploads uploads) {
    this.home = home;
    this.files = files;
    this.uploads = uploads;
    this.mostBytes = settings.get(ResourceSettings.MAX_SIZE);
    this.patience = settings.get(ResourceSettings.STALL_TIMEOUT);
    this.repositories = settings.get(ResourceSettings.REPOSITORIES);
  }

  /** The resources and temporary functions of the statement's session. */
  public SessionCode code(Invocation invocation) {
    return SessionCode.of(invocation.session(), home);
  }

  /**
   * The named file, and after it any dependencies. They stay in the session's folder until {@link
   * SessionCode#sweep} finds them unused.
   */
  public List<Resource> fetch(Invocation invocation, Resource.Kind kind, String source) {
    Source parsed = Source.parse(source);
    if (parsed.type() != Source.Type.UPLOAD) {
      return fetch(invocation, kind, parsed);
    }
    // It cannot be fetched again, so the session's copy serves.
    return code(invocation).added().stream()
        .filter(added -> added.kind() == kind && added.source().equals(parsed))
        .findAny()
        .map(Added::resources)
        .orElseGet(() -> fetch(invocation, kind, parsed));
  }

  /** A jar that the operator has named, which may lie where no statement can reach. */
  public Resource fetchOwn(Invocation invocation, Path jar) {
    Resource.Kind kind = Resource.Kind.JAR;
    Source source = Source.parse(jar.toUri().toString());
    return fetch(
            invocation,
            kind,
            source,
            scratch -> one(kind, source, copyFile(jar, scratch, invocation::checkCancelled)))
        .getFirst();
  }

  List<Resource> fetch(Invocation invocation, Resource.Kind kind, Source source) {
    return fetch(invocation, kind, source, scratch -> copy(invocation, kind, source, scratch));
  }

  private List<Resource> fetch(
      Invocation invocation, Resource.Kind kind, Source source, Copier copier) {
    try (Scratch scratch = Scratch.in(home.temporary())) {
      List<Resource> resources = new ArrayList<>();
      for (Fetched fetched : copier.into(scratch.path())) {
        check(fetched);
        code(invocation).keep(fetched.copy());
        resources.add(fetched.resource());
      }
      return resources;
    } catch (SkepException e) {
      throw e.code() == ErrorCode.LIMIT_EXCEEDED
          ? failure(e.code(), kind, source, e.detail(), e)
          : e;
    } catch (AccessDeniedException e) {
      throw failure(ErrorCode.INVALID_OPERATION, kind, source, "the server may not read it", e);
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw failure(ErrorCode.INVALID_OPERATION, kind, source, reason(e), e);
    }
  }

  private List<Fetched> copy(Invocation invocation, Resource.Kind kind, Source source, Path scratch)
      throws IOException {
    return switch (source.type()) {
      case LOCAL -> List.of(local(invocation, kind, source, scratch));
      case UPLOAD -> one(kind, source, uploads.take(invocation.session(), source, scratch));
      case HTTP ->
          download(
              invocation,
              progress ->
                  one(
                      kind,
                      source,
                      HttpDownload.fetch(source.uri(), scratch, mostBytes, progress)));
      case HADOOP ->
          download(
              invocation,
              progress ->
                  one(
                      kind,
                      source,
                      HadoopDownload.fetch(
                          files.namedBy(invocation).of(invocation),
                          files.qualified(invocation, source.location()),
                          scratch,
                          mostBytes,
                          progress)));
      case IVY -> download(invocation, progress -> resolve(kind, source, scratch, progress));
    };
  }

  private List<Fetched> download(Invocation invocation, Watchdog.Download<List<Fetched>> download)
      throws IOException {
    return Watchdog.run(invocation, patience, download);
  }

  private Fetched local(Invocation invocation, Resource.Kind kind, Source source, Path scratch)
      throws IOException {
    Path path = Path.of(source.location());
    FileAccess named = files.namedBy(invocation);
    FolderStore store = named.of(invocation).of(source.location());
    boolean folder = Files.isDirectory(path);
    named.policy().check(path.toString(), folder ? Use.READ_ALL : Use.READ);
    if (folder && kind == Resource.Kind.FILE) {
      Path packed = scratch.resolve("folder.tar");
      FolderPacker.pack(store, path.toRealPath(), packed, mostBytes, invocation::checkCancelled);
      Copy copy = copyFile(packed, scratch, invocation::checkCancelled);
      return new Fetched(Resource.Kind.ARCHIVE, source.fileName(), source.toString(), copy);
    }
    if (!Files.exists(path)) {
      throw new IOException(
          "%s does not exist on the server. To send a file from your own machine, use UPLOAD %s."
              .formatted(path, kind));
    }
    if (!Files.isRegularFile(path)) {
      throw new IOException(folder ? "it is a folder" : "it is not a regular file");
    }
    Copy.checkSize(Files.size(path), mostBytes);
    try (InputStream in = store.open(source.location(), 0)) {
      return one(kind, source, Copy.of(in, scratch, mostBytes, invocation::checkCancelled))
          .getFirst();
    }
  }

  private List<Fetched> resolve(Resource.Kind kind, Source source, Path scratch, Runnable progress)
      throws IOException {
    IvyResolver resolver =
        new IvyResolver(repositories, home.temporary().resolve("ivy"), mostBytes);
    List<Fetched> fetched = new ArrayList<>();
    for (IvyResolver.Jar jar :
        resolver.resolve(IvyCoordinates.parse(source.location()), scratch, progress)) {
      Copy copy = copyFile(jar.file(), scratch, progress);
      fetched.add(new Fetched(kind, jar.fileName(), jar.source(), copy));
    }
    return fetched;
  }

  private Copy copyFile(Path file, Path scratch, Runnable progress) throws IOException {
    Copy.checkSize(Files.size(file), mostBytes);
    try (InputStream in = Files.newInputStream(file)) {
      return Copy.of(in, scratch, mostBytes, progress);
    }
  }

  private void check(Fetched fetched) throws IOException {
    Path file = fetched.copy().file();
    switch (fetched.resource().kind()) {
      case JAR -> {
        try {
          new ZipFile(file.toFile()).close();
        } catch (ZipException e) {
          throw new IOException(
              "%s is not a jar (%s). Use ADD FILE for other files."
                  .formatted(fetched.resource().name(), e.getMessage()),
              e);
        }
      }
      case ARCHIVE -> Archive.check(file, mostBytes);
      case FILE -> {}
    }
  }

  private static List<Fetched> one(Resource.Kind kind, Source source, Copy copy) {
    return List.of(new Fetched(kind, source.fileName(), source.toString(), copy));
  }

  /** Libraries often say only that they failed, and keep the reason in the innermost cause. */
  private static String reason(Exception failure) {
    String outer = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    String inner = Throwables.getRootCause(failure).getMessage();
    return inner == null || outer.contains(inner) ? outer : outer + " (" + inner + ")";
  }

  private static SkepException failure(
      ErrorCode code, Resource.Kind kind, Source source, String reason, Exception cause) {
    return new SkepException(
        code,
        "Cannot add %s %s: %s".formatted(kind.name().toLowerCase(Locale.ROOT), source, reason),
        cause);
  }
}
