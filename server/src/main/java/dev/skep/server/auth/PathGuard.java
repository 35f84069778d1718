package dev.skep.server.auth;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps statements away from the server's own files. It does not look at roles. */
public final class PathGuard {
  private static final Pattern URI_PARTS =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?", Pattern.DOTALL);

  /** These file systems are views of others, the local one included. */
  private static final Set<String> INDIRECT_SCHEMES = Set.of("har", "viewfs", "pfile", "raw");

  private static final int MAX_LINKS = 40;

  private final List<Path> guarded;

  /** Guards these files and folders, which need not exist. */
  public PathGuard(List<Path> guarded) {
    this.guarded = guarded.stream().map(Path::toAbsolutePath).toList();
  }

  /**
   * Checks a path or URI as a statement names it, and gives the absolute URI to use. Whoever then
   * expands a glob or lists a folder in the daemon must check each local file that it finds.
   *
   * @param overwrite whether what the folder holds will be deleted or moved away
   */
  public URI check(String name, boolean overwrite) {
    return check(name, overwrite, false);
  }

  /**
   * As {@link #check(String, boolean)}, for a table's location. Both the name and the answer are
   * written as Hadoop writes paths, where a percent sign escapes nothing.
   */
  public String checkLocation(String name, boolean overwrite) {
    URI uri = check(name, overwrite, true);
    String authority = uri.getAuthority() == null ? "" : "//" + uri.getAuthority();
    return uri.getScheme() + ":" + authority + uri.getPath().replaceFirst("(?<=.)/$", "");
  }

  private URI check(String name, boolean overwrite, boolean literal) {
    if (name.isBlank()) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "The path is empty");
    }
    try {
      Matcher parts = URI_PARTS.matcher(name);
      if (!parts.matches()) {
        return check(Path.of(name), overwrite).toUri();
      }
      URI uri = literal ? literally(parts) : parse(name, parts);
      String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
      if (INDIRECT_SCHEMES.contains(scheme)) {
        throw new SkepException(ErrorCode.UNSUPPORTED, "paths of the file system " + scheme);
      }
      if (!scheme.equals("file")) {
        return uri;
      }
      if (uri.getAuthority() != null && !uri.getAuthority().equals("localhost")) {
        throw new URISyntaxException(name, "a file URI begins with file:///");
      }
      return check(Path.of(uri.getPath()), overwrite).toUri();
    } catch (URISyntaxException | InvalidPathException e) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid path: " + e.getMessage(), e);
    }
  }

  /** Checks a local path, and gives the absolute path to use. */
  public Path check(Path path, boolean overwrite) {
    Path absolute = path.toAbsolutePath().normalize();
    try {
      Path real = resolveLinks(absolute, 0);
      for (Path own : guarded) {
        Path realOwn = resolveLinks(own, 0);
        if (real.startsWith(realOwn) || absolute.startsWith(own)) {
          throw new SkepException(
              ErrorCode.NOT_ALLOWED,
              absolute + " is inside the server's home, configuration or program");
        }
        if (overwrite && (realOwn.startsWith(real) || own.startsWith(absolute))) {
          throw new SkepException(
              ErrorCode.NOT_ALLOWED,
              absolute
                  + " holds the server's home, configuration or program, and cannot be overwritten");
        }
      }
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot resolve " + absolute + ": " + e.getMessage(), e);
    }
    return absolute;
  }

  /** Hadoop's users write blanks, braces and the like in a URI as they are. */
  private static URI parse(String name, Matcher parts) throws URISyntaxException {
    if (parts.group(1).equalsIgnoreCase("file") && name.matches(".*[#?].*")) {
      return literally(parts);
    }
    try {
      return new URI(name);
    } catch (URISyntaxException _) {
      return literally(parts);
    }
  }

  private static URI literally(Matcher parts) throws URISyntaxException {
    String path = parts.group(3) == null ? "/" : parts.group(3);
    return new URI(parts.group(1), parts.group(2), path, null, null);
  }

  /** Where a path leads, also where it does not exist yet or ends in a dangling link. */
  private static Path resolveLinks(Path path, int linksFollowed) throws IOException {
    Path parent = path.getParent();
    if (parent == null || Files.exists(path)) {
      return path.toRealPath();
    }
    Path realParent = resolveLinks(parent, linksFollowed);
    if (!Files.isSymbolicLink(path)) {
      return realParent.resolve(path.getFileName()).normalize();
    }
    if (linksFollowed == MAX_LINKS) {
      throw new IOException("too many symbolic links");
    }
    return resolveLinks(realParent.resolve(Files.readSymbolicLink(path)), linksFollowed + 1);
  }
}
