package dev.skep.server.table;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Command.Row;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows the daemon works out when a statement reads it. They reach the worker as a
 * file.
 *
 * @param rows may leave out those that a domain rules out
 */
public record ComputedTable(StoredTable stored, Function<Domain, Stream<Row>> rows, Ledger ledger)
    implements Connector {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Storage JSON_LINES =
      new Storage(
          "org.apache.hadoop.hive.serde2.JsonSerDe",
          "org.apache.hadoop.mapred.TextInputFormat",
          "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
          Map.of());

  public static StoredTable description(QualifiedName name, List<TableColumn> columns) {
    var table =
        new Table(
            name,
            Table.Kind.EXTERNAL_TABLE,
            false,
            columns,
            List.of(),
            JSON_LINES,
            Map.of(),
            null,
            null);
    return new StoredTable(name.toString(), table, "", Instant.EPOCH, Instant.EPOCH, 0, 0);
  }

  @Override
  public TableSnapshot describe() {
    return new TableSnapshot(stored.id(), stored.table(), 0, 1);
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return List.of(new Partition(List.of(), null));
  }

  /** It has no files until {@link #write} makes one. */
  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    return Stream.of();
  }

  Stream<Split> write(Domain domain, Path folder) throws IOException {
    Path file = folder.resolve("rows.json");
    try (Writer lines = Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW)) {
      for (Row row : rows.apply(domain).toList()) {
        Map<String, @Nullable Object> cells = new HashMap<>();
        for (TableColumn column : stored.table().columns()) {
          cells.put(column.name(), row.cells().get(cells.size()));
        }
        lines.write(JSON.writeValueAsString(cells) + "\n");
      }
    }
    return Stream.of(new Split(file.toString(), Files.size(file), List.of(), Split.Layout.FOUND))
        .filter(split -> split.size() > 0);
  }

  @Override
  public Optional<String> refusal(Action action) {
    return Optional.of("it only shows what the catalog holds");
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    throw new IllegalStateException("every write is refused");
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) {
    throw new IllegalStateException("every change is refused");
  }
}
