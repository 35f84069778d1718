package dev.skep.storage;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compares and joins URIs that have been checked, and so are absolute and normalized. */
public final class Uris {
  private Uris() {}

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

  public static String parent(String uri) {
    String parent = uri.substring(0, uri.lastIndexOf('/'));
    return parent.matches("[^/]*:(//[^/]*)?") ? parent + "/" : parent;
  }

  /** A remote URI without the spellings in which two names of one folder may differ. */
  public static String plain(String uri) {
    var parsed = hadoopPath(uri).toUri().normalize();
    return (parsed.getScheme() + "://" + parsed.getHost()).toLowerCase(Locale.ROOT)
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
