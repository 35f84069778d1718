package dev.skep.tests.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Takes jars apart and writes zips. */
final class Zips {
  static final String HELPER = "loading/Helper.class";

  private Zips() {}

  static Map<String, byte[]> read(Path file) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
      }
    }
    return entries;
  }

  static Path write(Path file, Map<String, byte[]> entries) throws IOException {
    Files.createDirectories(file.getParent());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return file;
  }

  static Path write(Path file, String entry, String text) throws IOException {
    return write(file, Map.of(entry, text.getBytes(UTF_8)));
  }

  /** Writes a jar as two, the second of which holds only the one entry. */
  static void split(Path jar, String entry, Path rest, Path alone) throws IOException {
    Map<String, byte[]> entries = read(jar);
    write(alone, Map.of(entry, entries.remove(entry)));
    write(rest, entries);
  }
}
