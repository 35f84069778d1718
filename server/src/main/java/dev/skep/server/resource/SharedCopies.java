package dev.skep.server.resource;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import dev.skep.protocol.function.Resource;
import dev.skep.server.config.Home;
import dev.skep.server.session.Invocation;
import dev.skep.storage.FolderStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Fetches a file that many statements name only when it has changed, which each of them checks. */
public final class SharedCopies {
  private static final int MOST_SOURCES = 1000;

  /** S3 counts whole seconds, so a file this young could change again and keep its time. */
  private static final Duration SETTLED = Duration.ofSeconds(2);

  /**
   * @param credentials the session's own, with which a URI may lead elsewhere
   */
  private record Key(Resource.Kind kind, Source source, Map<String, String> credentials) {}

  private record Kept(Resource resource, Path file) {}

  private record Version(String stamp, List<Kept> files) {}

  private final Fetcher fetcher;
  private final FileAccess files;
  private final Path folder;
  private final InstantSource clock;
  private final Cache<Key, Version> versions =
      CacheBuilder.newBuilder()
          .maximumSize(MOST_SOURCES)
          .removalListener(SharedCopies::delete)
          .build();

  public SharedCopies(Fetcher fetcher, FileAccess files, Home home, InstantSource clock)
      throws IOException {
    this.fetcher = fetcher;
    this.files = files;
    this.clock = clock;
    this.folder = Files.createDirectories(home.temporary().resolve("shared"));
  }

  /** As {@link Fetcher#fetch(Invocation, Resource.Kind, String)}. */
  public List<Resource> fetch(Invocation call, Resource.Kind kind, String named) {
    String uri = files.qualified(call, named);
    var key = new Key(kind, Source.parse(uri), files.ownKeys(call));
    Optional<String> stamp = stamp(call, key.source());
    SessionCode code = fetcher.code(call);
    try {
      if (versions.getIfPresent(key) instanceof Version known
          && stamp.equals(Optional.of(known.stamp()))
          && lend(known, code)) {
        return known.files().stream().map(Kept::resource).toList();
      }
      List<Resource> fetched = fetcher.fetch(call, kind, uri);
      if (stamp.isPresent()) {
        List<Kept> kept = new ArrayList<>();
        for (Resource resource : fetched) {
          kept.add(new Kept(resource, link(code.file(resource.sha256()))));
        }
        versions.put(key, new Version(stamp.get(), kept));
      }
      return fetched;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Text that changes when the source does. Empty where only fetching it tells, or tells why not.
   */
  private Optional<String> stamp(Invocation call, Source source) {
    try {
      return switch (source.type()) {
        case IVY -> Optional.of("released").filter(_ -> !source.location().contains("SNAPSHOT"));
        case LOCAL, HADOOP ->
            files
                .of(call)
                .of(source.location())
                .follow(source.location())
                .filter(
                    file ->
                        file.type() == FolderStore.Type.FILE
                            && file.modified() < clock.instant().minus(SETTLED).toEpochMilli())
                .map(file -> file.size() + " " + file.modified());
        case HTTP, UPLOAD -> Optional.empty();
      };
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** False if another statement has just replaced this version. */
  private boolean lend(Version version, SessionCode code) throws IOException {
    try {
      for (Kept kept : version.files()) {
        if (!Files.exists(code.file(kept.resource().sha256()))) {
          code.keep(new Copy(link(kept.file()), kept.resource().sha256(), 0));
        }
      }
      return true;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private Path link(Path file) throws IOException {
    return Files.createLink(folder.resolve(UUID.randomUUID().toString()), file);
  }

  private static void delete(RemovalNotification<Key, Version> removed) {
    if (removed.getValue() instanceof Version version) {
      version.files().forEach(kept -> kept.file().toFile().delete());
    }
  }
}
