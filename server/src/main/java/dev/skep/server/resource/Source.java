package dev.skep.server.resource;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement says that a resource is. Spellings of one place are equal.
 *
 * @param location an absolute path, or a URI
 * @param alias what followed a {@code #}: the name that the resource is to have
 */
record Source(Type type, String location, @Nullable String alias) {
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):/");
  private static final Pattern FILE_URI = Pattern.compile("(?i)^file:(//(localhost)?(?=/))?");
  private static final int LONGEST_NAME = 255;

  enum Type {
    LOCAL,
    HADOOP,
    HTTP,
    IVY,
    UPLOAD
  }

  static Source parse(String text) {
    Source whole = split(text, Type.LOCAL);
    Matcher scheme = SCHEME.matcher(whole.location());
    if (!scheme.lookingAt()) {
      return whole.at(Type.LOCAL, absolute(whole.location()));
    }
    String name = scheme.group(1).toLowerCase(Locale.ROOT);
    String uri = name + whole.location().substring(name.length());
    return switch (name) {
      case "file" -> whole.at(Type.LOCAL, absolute(pathOf(uri)));
      case "hdfs", "s3", "s3a", "s3n" -> whole.at(Type.HADOOP, uri);
      case "http", "https" -> whole.at(Type.HTTP, uri);
      case "ivy" -> whole.at(Type.IVY, uri);
      case "upload" -> whole.at(Type.UPLOAD, uri);
      default ->
          throw new SkepException(
              ErrorCode.UNSUPPORTED,
              "resources from %s: URIs. Use a path, or file:, hdfs:, s3:, s3a:, http:, https: or ivy:."
                  .formatted(name));
    };
  }

  /** A file that came from this path on the client's machine. */
  static Source uploaded(String clientPath) {
    Source whole = split(clientPath, Type.UPLOAD);
    String path = whole.location().replace('\\', '/');
    return whole.at(Type.UPLOAD, "upload:" + (path.startsWith("/") ? "" : "/./") + path);
  }

  /** The bare name under which code finds the resource. */
  String fileName() {
    String path = type == Type.HTTP ? uri().getPath() : location;
    String name = alias != null ? alias : path.substring(path.lastIndexOf('/') + 1);
    if (name.matches("\\.{0,2}|(?s).*[/\\x00].*")
        || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          this + " gives no usable file name. End it with #name to choose one.");
    }
    return name;
  }

  URI uri() {
    try {
      return new URI(location);
    } catch (URISyntaxException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, this + " is not a valid URI: " + e.getReason());
    }
  }

  /** Fit to show and to store: a URL's password and query, which may be secret, are left out. */
  @Override
  public String toString() {
    String shown =
        type == Type.HTTP || type == Type.HADOOP
            ? location.replaceFirst("\\?.*", "").replaceFirst("://[^/]*@", "://")
            : location;
    return alias == null ? shown : shown + "#" + alias;
  }

  private Source at(Type newType, String newLocation) {
    return new Source(newType, newLocation, alias);
  }

  private static Source split(String text, Type type) {
    int hash = text.lastIndexOf('#');
    return hash > text.lastIndexOf('/')
        ? new Source(type, text.substring(0, hash), text.substring(hash + 1))
        : new Source(type, text, null);
  }

  /** Takes both {@code file:///a%20b} and, as Hadoop writes it, {@code file:/a b}. */
  private static String pathOf(String fileUri) {
    String path = FILE_URI.matcher(fileUri).replaceFirst("");
    try {
      return new URI("file://" + path.replace("?", "%3F").replace("#", "%23")).getPath();
    } catch (URISyntaxException _) {
      return path;
    }
  }

  private static String absolute(String path) {
    try {
      return Path.of(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "Invalid path: " + e.getMessage(), e);
    }
  }
}
