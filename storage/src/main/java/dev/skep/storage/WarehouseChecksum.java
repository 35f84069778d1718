package dev.skep.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The checksum in the name of a warehouse's file. It is a CRC-32C, because a commit waits for it,
 * and it is to find damage, not forgery.
 */
public final class WarehouseChecksum {
  private static final Pattern IN_NAME =
      Pattern.compile("[\\p{XDigit}-]{36}\\.(\\p{XDigit}{8})-.*");

  private WarehouseChecksum() {}

  public static String of(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in, () -> {});
    }
  }

  /**
   * @param progress runs after each read, and may throw to stop
   */
  public static String of(InputStream in, Runnable progress) throws IOException {
    CRC32C checksum = new CRC32C();
    byte[] buffer = new byte[1 << 16];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      checksum.update(buffer, 0, count);
      progress.run();
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** Empty for a file that was stored without one. */
  public static Optional<String> recorded(String location) {
    Matcher name = IN_NAME.matcher(Uris.name(location));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }
}
