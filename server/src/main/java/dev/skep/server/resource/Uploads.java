package dev.skep.server.resource;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.storage.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Files on their way from a client. The driver sends the bytes, and then the UPLOAD statement. */
public final class Uploads {
  private record Pending(Source source, Copy copy, Scratch scratch) {}

  /** A session holds one unclaimed upload at most. */
  private static final class Inbox implements AutoCloseable {
    final AtomicReference<@Nullable Pending> pending = new AtomicReference<>();
    final Set<String> staged = ConcurrentHashMap.newKeySet();

    void replace(@Nullable Pending next) throws IOException {
      Pending unclaimed = pending.getAndSet(next);
      if (unclaimed != null) {
        unclaimed.scratch().close();
      }
    }

    @Override
    public void close() throws IOException {
      replace(null);
    }
  }

  private final Path temporary;
  private final Path staging;
  private final long mostBytes;

  /** Removes what an earlier run left. */
  public Uploads(Home home, Settings settings) throws IOException {
    this.temporary = home.temporary();
    this.staging = home.warehouse().resolve("uploads");
    this.mostBytes = settings.get(ResourceSettings.MAX_SIZE);
    Folders.delete(staging);
  }

  /** Holds the bytes for the session's next UPLOAD statement that names {@code clientPath}. */
  public void receive(Session session, String clientPath, InputStream bytes) {
    session.user().require(Role.DEVELOPER, "UPLOAD");
    Inbox inbox = inbox(session);
    try {
      Scratch scratch = Scratch.in(temporary);
      try {
        Copy copy = Copy.of(bytes, scratch.path(), mostBytes, session::touch);
        inbox.replace(new Pending(Source.uploaded(clientPath), copy, scratch));
      } catch (IOException | RuntimeException e) {
        scratch.close();
        throw e;
      }
      if (session.isClosed()) {
        inbox.close();
      }
    } catch (IOException e) {
      throw failure(ErrorCode.INVALID_OPERATION, clientPath, e.getMessage(), e);
    } catch (SkepException e) {
      throw failure(e.code(), clientPath, e.detail(), e);
    }
  }

  /** Whether UPLOAD DATA has put a file at this path for the session to load. */
  public boolean isStaged(Session session, String path) {
    return inbox(session).staged.contains(path.replaceFirst("^file:(//)?", ""));
  }

  /** Moves the bytes that were sent for this source into {@code folder}. */
  Copy take(Session session, Source source, Path folder) throws IOException {
    Pending pending = inbox(session).pending.getAndSet(null);
    try (Scratch _ = pending == null ? null : pending.scratch()) {
      if (pending == null || !pending.source().equals(source)) {
        throw new IOException(
            "the client did not send it. UPLOAD needs Skep's own driver, and a path written out in full");
      }
      Copy copy = pending.copy();
      Path moved = Files.move(copy.file(), folder.resolve(copy.file().getFileName()));
      return new Copy(moved, copy.sha256(), copy.size());
    }
  }

  /** Puts the uploaded file where a worker can read it, for as long as {@code use} runs. */
  void stage(Session session, String clientPath, Consumer<Path> use) {
    Source source = Source.uploaded(clientPath);
    Set<String> staged = inbox(session).staged;
    try (Scratch scratch = Scratch.in(staging)) {
      // The name's ending tells how the file is compressed.
      Path file = scratch.path().resolve(source.fileName().replaceAll("[^\\w.-]", "_"));
      Files.move(take(session, source, scratch.path()).file(), file);
      staged.add(file.toString());
      try {
        use.accept(file);
      } finally {
        staged.remove(file.toString());
      }
    } catch (IOException e) {
      throw failure(ErrorCode.INVALID_OPERATION, clientPath, e.getMessage(), e);
    }
  }

  private static Inbox inbox(Session session) {
    return session.state(Inbox.class, Inbox::new);
  }

  private static SkepException failure(
      ErrorCode code, String clientPath, @Nullable String reason, Exception cause) {
    return new SkepException(code, "Cannot upload " + clientPath + ": " + reason, cause);
  }
}
