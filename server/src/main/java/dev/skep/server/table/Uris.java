package dev.skep.server.table;

import java.util.Collection;
import java.util.Locale;

/** Compares and joins URIs that have been checked, and so are absolute and normalized. */
final class Uris {
  private Uris() {}

  static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  static String parent(String uri) {
    String parent = uri.substring(0, uri.lastIndexOf('/'));
    return parent.matches("[^/]*:(//[^/]*)?") ? parent + "/" : parent;
  }

  /** A remote URI without the spellings in which two names of one folder may differ. */
  static String plain(String uri) {
    var parsed = new org.apache.hadoop.fs.Path(uri).toUri().normalize();
    return (parsed.getScheme() + "://" + parsed.getHost()).toLowerCase(Locale.ROOT)
        + parsed.getPath();
  }

  /** Whether the URI is the folder, or lies in it. */
  static boolean isWithin(String uri, String folder) {
    return uri.startsWith(folder)
        && (uri.length() == folder.length()
            || folder.endsWith("/")
            || uri.charAt(folder.length()) == '/');
  }

  /** Whether any of one lies within any of the other. */
  static boolean overlap(Collection<String> some, Collection<String> others) {
    return some.stream()
        .anyMatch(
            one -> others.stream().anyMatch(other -> isWithin(one, other) || isWithin(other, one)));
  }
}
