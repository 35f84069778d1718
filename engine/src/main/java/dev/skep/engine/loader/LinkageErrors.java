package dev.skep.engine.loader;

/** Says in plain words why a class could not be linked, and what to do about it. */
public final class LinkageErrors {
  private static final String NOT_INITIALIZED = "Could not initialize class";

  private LinkageErrors() {}

  /** One or two sentences that name the missing class or member. */
  public static String explain(LinkageError error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof UnsupportedClassVersionError) {
      return message;
    }
    if (error instanceof NoClassDefFoundError && !message.startsWith(NOT_INITIALIZED)) {
      String name = message.replace('/', '.');
      return isHive(name)
          ? "it needs class %s, which Hive 4 does not have. Rebuild the jar against Hive 4."
              .formatted(name)
          : "it needs class %s, which is in none of its jars. Add the jar that holds it."
              .formatted(name);
    }
    if (error instanceof IncompatibleClassChangeError && isHive(message)) {
      return "it was built against another Hive, whose API differs here: %s. Rebuild the jar against Hive 4."
          .formatted(error);
    }
    return error.getCause() == null ? error.toString() : error + ": " + error.getCause();
  }

  private static boolean isHive(String text) {
    return text.contains("org.apache.hadoop.hive.") || text.contains("org.apache.hive.");
  }
}
