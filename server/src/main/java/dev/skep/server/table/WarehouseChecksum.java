package dev.skep.server.table;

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
    CRC32C checksum = new CRC32C();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = Files.newInputStream(file)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        checksum.update(buffer, 0, count);
      }
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** Empty for a file that was stored without one. */
  public static Optional<String> recorded(Path file) {
    Matcher name = IN_NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }
}
