package dev.skep.server.function;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Tells cheaply whether a file has been written, replaced or removed. */
public final class FileStamp {
  private FileStamp() {}

  /** Text that changes when the file does. */
  public static String of(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return now.fileKey() + " " + now.size() + " " + now.lastModifiedTime();
    } catch (IOException e) {
      return "unreadable";
    }
  }
}
