package dev.skep.storage;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares and joins URIs that are {@linkplain #absolute absolute}. */
public final class Uris {
  private static final Pattern PARTS =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?", Pattern.DOTALL);

  /** These file systems are views of others, the local one included. */
  private static final Set<String> INDIRECT_SCHEMES = Set.of("har", "viewfs", "pfile", "raw");

  private static final Pattern PATH_IN_TEXT =
      Pattern.compile(
          "(?<=^|[\\s'\"=,(]|file:|file://)/[^\\s'\",:()/\\x00][^\\s'\",:()\\x00]{0,1000}");

  private Uris() {}

  /** The first few words that look like local paths, in a command, a setting or a message. */
  public static Stream<String> pathsIn(String text) {
    return text.indexOf('/') < 0
        ? Stream.of()
        : PATH_IN_TEXT.matcher(text).results().limit(32).map(MatchResult::group);
  }

  /**
   * The one spelling of a URI or a local path. Both are written as Hadoop writes paths, where a
   * percent sign escapes nothing.
   */
  public static String absolute(String name) {
    if (name.isBlank()) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "The path is empty");
    }
    try {
      Matcher parts = PARTS.matcher(name);
      if (!parts.matches()) {
        return LocalStore.uri(Path.of(name).toAbsolutePath().normalize());
      }
      String scheme = scheme(parts.group(1));
      String authority = Objects.requireNonNullElse(parts.group(2), "");
      String path = Objects.requireNonNullElse(parts.group(3), "/");
      if (INDIRECT_SCHEMES.contains(scheme)) {
        throw new SkepException(ErrorCode.UNSUPPORTED, "paths of the file system " + scheme);
      }
      if (!scheme.equals("file")) {
        return scheme + (authority.isEmpty() ? ":" : "://" + authority) + Path.of(path).normalize();
      }
      if (!authority.isEmpty() && !authority.equals("localhost")) {
        throw new InvalidPathException(name, "a file URI begins with file:///");
      }
      return LocalStore.uri(Path.of(path).normalize());
    } catch (InvalidPathException e) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid path: " + e.getMessage(), e);
    }
  }

  /**
   * The name with the scheme and host that it leaves to the default file system. On a remote one, a
   * relative path starts in the user's folder, as in Hadoop.
   */
  public static String qualified(String name, String defaultFs, String user) {
    Matcher base = PARTS.matcher(defaultFs);
    if (!base.matches()) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "fs.defaultFS must be a URI such as hdfs://host:8020, not " + defaultFs);
    }
    if (name.isBlank() || scheme(base.group(1)).equals("file")) {
      return name;
    }
    String root = base.group(1) + "://" + Objects.requireNonNullElse(base.group(2), "");
    Matcher parts = PARTS.matcher(name);
    if (!parts.matches()) {
      return root + (name.startsWith("/") ? name : "/user/" + user + "/" + name);
    }
    boolean lacksHost = parts.group(2) == null || parts.group(2).isEmpty();
    return lacksHost && scheme(parts.group(1)).equals(scheme(base.group(1)))
        ? root + Objects.requireNonNullElse(parts.group(3), "/")
        : name;
  }

  /** One connector serves all three of S3's schemes. */
  private static String scheme(String written) {
    String scheme = written.toLowerCase(Locale.ROOT);
    return scheme.equals("s3") || scheme.equals("s3n") ? "s3a" : scheme;
  }

  /** The path of a local file, and else the URI. */
  public static String shown(String uri) {
    return LocalStore.holds(uri) ? LocalStore.path(uri).toString() : uri;
  }

  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  public static String name(String uri) {
    return uri.substring(uri.lastIndexOf('/') + 1);
  }

  /** Whether readers see a file or folder of this name. */
  public static boolean isVisible(String name) {
    return !name.startsWith("_") && !name.startsWith(".");
  }

  /** Null if the location is remote. */
  public static @Nullable Path localPath(String location) {
    return LocalStore.holds(location) ? LocalStore.path(location) : null;
  }

  public static org.apache.hadoop.fs.Path hadoopPath(String location) {
    return new org.apache.hadoop.fs.Path(location.startsWith("/") ? "file:" + location : location);
  }

  /** The top folder of the file system that holds it. */
  public static String root(String uri) {
    return LocalStore.holds(uri) ? "file:/" : uri.replaceFirst("(?s)(:(//[^/]*)?).*", "$1/");
  }

  public static String parent(String uri) {
    String parent = uri.substring(0, uri.lastIndexOf('/'));
    return parent.matches("[^/]*:(//[^/]*)?") ? parent + "/" : parent;
  }

  /** A remote URI without the spellings in which two names of one folder may differ. */
  public static String plain(String uri) {
    var parsed = hadoopPath(uri).toUri().normalize();
    return scheme(parsed.getScheme())
        + "://"
        + String.valueOf(parsed.getAuthority())
            .replaceAll(".*@|:\\d*$", "")
            .toLowerCase(Locale.ROOT)
        + parsed.getPath();
  }

  /** Whether the URI is the folder, or lies in it. */
  public static boolean isWithin(String uri, String folder) {
    return uri.startsWith(folder)
        && (uri.length() == folder.length()
            || folder.endsWith("/")
            || uri.charAt(folder.length()) == '/');
  }

  /** Whether any of one lies within any of the other. */
  public static boolean overlap(Collection<String> some, Collection<String> others) {
    return some.stream()
        .anyMatch(
            one -> others.stream().anyMatch(other -> isWithin(one, other) || isWithin(other, one)));
  }
}
