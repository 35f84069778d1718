package dev.skep.server.iceberg;

import com.google.common.collect.Streams;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Deletes;
import dev.skep.protocol.table.Split;
import dev.skep.server.table.Listings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/** The files of one snapshot, as splits. */
final class IcebergScan {
  private final TableScan scan;
  private final Listings listings;
  private final Map<String, String> properties;
  private final FileLayouts rows;
  private final FileLayouts positions =
      new FileLayouts(
          new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS), Map.of());
  private final Map<List<NestedField>, FileLayouts> keys = new HashMap<>();
  private final Map<Domain, List<Split>> planned = new HashMap<>();
  private final Map<String, DataFile> byLocation = new HashMap<>();

  IcebergScan(TableScan scan, Listings listings) {
    this.scan = scan;
    this.listings = listings;
    this.properties = scan.table().properties();
    this.rows = new FileLayouts(scan.schema(), properties);
  }

  Schema schema() {
    return scan.schema();
  }

  List<Split> splits(Domain domain) {
    return planned.computeIfAbsent(domain, this::plan);
  }

  /** The file that one of the splits stands for. */
  DataFile file(String location) {
    if (byLocation.get(location) instanceof DataFile file) {
      return file;
    }
    throw new SkepException(ErrorCode.NOT_ALLOWED, "this statement has not read " + location);
  }

  private List<Split> plan(Domain domain) {
    // With residuals, deletes of rows outside the filter would be left out, and a rewrite would
    // bring those rows back.
    TableScan filtered = scan.filter(Filters.of(domain, schema(), false)).ignoreResiduals();
    try (CloseableIterable<FileScanTask> tasks =
        (hasImports() ? filtered.includeColumnStats() : filtered).planFiles()) {
      return Streams.stream(tasks)
          .sorted(
              Comparator.comparing(
                      (FileScanTask task) ->
                          Objects.requireNonNullElse(task.file().dataSequenceNumber(), 0L))
                  .thenComparing(task -> task.file().location()))
          .map(this::split)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Split split(FileScanTask task) {
    DataFile file = task.file();
    Map<Integer, String> fixed = fixed(task);
    List<Split> byPosition = new ArrayList<>();
    List<Deletes.Vector> vectors = new ArrayList<>();
    Map<List<NestedField>, List<Split>> byValue = new LinkedHashMap<>();
    for (DeleteFile deletes : task.deletes()) {
      if (deletes.content() == FileContent.EQUALITY_DELETES) {
        List<NestedField> compared = deletes.equalityFieldIds().stream().map(this::key).toList();
        byValue
            .computeIfAbsent(compared, _ -> new ArrayList<>())
            .add(plain(deletes, layouts(compared)));
      } else if (deletes.format() == FileFormat.PUFFIN) {
        vectors.add(
            new Deletes.Vector(
                location(deletes), deletes.contentOffset(), deletes.contentSizeInBytes()));
      } else {
        byPosition.add(plain(deletes, positions));
      }
    }
    List<Deletes.Equality> equalities = new ArrayList<>();
    byValue.forEach(
        (compared, files) ->
            equalities.add(
                new Deletes.Equality(
                    IcebergTypes.columns(compared),
                    layouts(compared).of(file.format(), fixed),
                    files)));
    String location = location(file);
    byLocation.put(location, file);
    return new Split(
        location,
        file.fileSizeInBytes(),
        List.of(),
        rows.of(file.format(), fixed),
        task.deletes().isEmpty()
            ? null
            : new Deletes.OfIceberg(file.location(), byPosition, vectors, equalities));
  }

  private boolean hasImports() {
    return properties.containsKey(TableProperties.DEFAULT_NAME_MAPPING);
  }

  /** A file that was imported from one of Hive's tables lacks the partition columns. */
  private Map<Integer, String> fixed(FileScanTask task) {
    Map<Integer, String> fixed = new HashMap<>();
    Map<Integer, Long> counted = Objects.requireNonNullElse(task.file().valueCounts(), Map.of());
    List<PartitionField> terms = hasImports() ? task.spec().fields() : List.of();
    for (int i = 0; i < terms.size(); i++) {
      int id = terms.get(i).sourceId();
      if (terms.get(i).transform().isIdentity()
          && !counted.containsKey(id)
          && schema().findField(id) instanceof NestedField field
          && task.partition().get(i, Object.class) instanceof Object value) {
        fixed.put(id, IcebergTypes.text(field, value));
      }
    }
    return fixed;
  }

  /** A column by which rows were deleted, and which may have been dropped since. */
  private NestedField key(int id) {
    return Stream.concat(
            Stream.of(schema()),
            scan.table().schemas().values().stream()
                .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .flatMap(each -> Stream.ofNullable(each.asStruct().field(id)))
        .findFirst()
        .orElseThrow(() -> Failures.unsupported("equality deletes by a field within a struct"));
  }

  private FileLayouts layouts(List<NestedField> compared) {
    return keys.computeIfAbsent(compared, _ -> new FileLayouts(new Schema(compared), properties));
  }

  private Split plain(DeleteFile file, FileLayouts layouts) {
    return new Split(
        location(file), file.fileSizeInBytes(), List.of(), layouts.of(file.format(), Map.of()));
  }

  private String location(ContentFile<?> file) {
    if (file.keyMetadata() != null) {
      throw Failures.unsupported("the encrypted file " + file.location());
    }
    return listings.readable(file.location());
  }
}
