package dev.skep.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.storage.FolderStore;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table without a catalog, laid out as Iceberg's Hadoop tables are: the highest version counts.
 */
final class FolderOperations implements TableOperations {
  private static final Logger LOG = LoggerFactory.getLogger(FolderOperations.class);
  private static final Pattern VERSION =
      Pattern.compile("v(\\d{1,9})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private final String location;
  private final StoreIo io;
  private @Nullable TableMetadata current;
  private int version;

  FolderOperations(String location, StoreIo io) {
    this.location = location;
    this.io = io;
  }

  @Override
  public @Nullable TableMetadata current() {
    return current == null ? refresh() : current;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    List<FolderStore.Entry> files = io.list(location + "/metadata");
    FolderStore.Entry latest =
        files.stream().max(Comparator.comparingInt(FolderOperations::version)).orElse(null);
    if (latest != null && version(latest) > version) {
      TableMetadata read = TableMetadataParser.read(io, latest.uri());
      if (current != null && !Objects.equals(current.uuid(), read.uuid())) {
        throw new IllegalStateException("it was replaced by another table");
      }
      current = read;
      version = version(latest);
    } else if (current == null
        && files.stream()
            .anyMatch(file -> file.name().endsWith(".metadata.json") && !file.isHidden())) {
      throw Failures.unsupported(
          "reading "
              + location
              + " by its path, since only its catalog knows which version counts. Attach the catalog, or name a file in the property 'metadata_location'");
    }
    return current;
  }

  @Override
  public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    if (!location.matches("(file|hdfs):.*")) {
      throw Failures.unsupported(
          "changing the table at "
              + location
              + " without a catalog, since that file system cannot rename atomically");
    }
    int seen = version;
    if (!Objects.equals(base, refresh()) || seen != version) {
      throw new CommitFailedException("%s has changed", location);
    }
    String draft = metadataFileLocation("." + UUID.randomUUID() + ".metadata.json");
    String next = metadataFileLocation("v" + (version + 1) + ".metadata.json");
    TableMetadataParser.write(metadata, io.newOutputFile(draft));
    try {
      io.move(draft, next);
    } catch (RuntimeException e) {
      if (!io.newInputFile(draft).exists() || !io.newInputFile(next).exists()) {
        throw new CommitStateUnknownException(e);
      }
      io.deleteFile(draft);
      throw new CommitFailedException(e, "%s has changed", location);
    }
    try {
      hint(version + 1);
      refresh();
      CatalogUtil.deleteRemovedMetadataFiles(io, base, metadata);
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not tidy up after a commit to {}", location, e);
    }
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return location + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(
        location, current == null ? Map.of() : current.properties());
  }

  /** Other readers look for the latest version from this one on. */
  private void hint(int latest) throws IOException {
    io.deleteFile(metadataFileLocation(".version-hint.text.crc"));
    try (OutputStream out =
        io.newOutputFile(metadataFileLocation("version-hint.text")).createOrOverwrite()) {
      out.write(String.valueOf(latest).getBytes(UTF_8));
    }
  }

  private static int version(FolderStore.Entry file) {
    Matcher name = VERSION.matcher(file.name());
    return name.matches() ? Integer.parseInt(name.group(1)) : 0;
  }
}
