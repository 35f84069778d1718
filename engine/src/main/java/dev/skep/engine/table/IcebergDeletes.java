package dev.skep.engine.table;

import com.google.common.collect.Lists;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Deletes;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the positions of the rows that the files of an Iceberg table have lost. Delete files are
 * read by queries of their own, which therefore run before the scan does.
 */
final class IcebergDeletes {
  private static final List<TableColumn> POSITIONS =
      List.of(new TableColumn("file_path", "string", ""), new TableColumn("pos", "bigint", ""));
  private static final Column FILE = new Column(0, TypeInfoFactory.stringTypeInfo);
  private static final Column POSITION = new Column(1, TypeInfoFactory.longTypeInfo);

  /** Before a vector's bitmap stand its length and a magic number, and after it a checksum. */
  private static final int VECTOR_HEADER = 8;

  private final TableReader reader;
  private final FileSystems files;

  /** By a delete file, and then by the data file that it names. */
  private final Map<String, Map<String, BitSet>> byPosition = new HashMap<>();

  /** By a data file. */
  private final Map<Deletes.Equality, Map<String, BitSet>> byValue = new HashMap<>();

  IcebergDeletes(TableReader reader, FileSystems files) {
    this.reader = reader;
    this.files = files;
  }

  /** Reads the delete files of these splits, unless it has before. */
  void prepare(Table table, List<Split> splits) {
    Set<Split> positions = new LinkedHashSet<>();
    Map<Deletes.Equality, List<Split>> compared = new LinkedHashMap<>();
    for (Split split : splits) {
      if (split.deletes() instanceof Deletes.OfIceberg deletes) {
        deletes.positions().stream()
            .filter(file -> !byPosition.containsKey(name(file)))
            .forEach(positions::add);
        for (Deletes.Equality equality : deletes.equalities()) {
          if (!byValue.computeIfAbsent(equality, _ -> new HashMap<>()).containsKey(name(split))) {
            compared
                .computeIfAbsent(equality, _ -> new ArrayList<>())
                .add(new Split(split.location(), split.size(), List.of(), equality.data()));
          }
        }
      }
    }
    if (!positions.isEmpty()) {
      readPositions(table, List.copyOf(positions));
    }
    compared.forEach((equality, data) -> compare(table, equality, data));
  }

  /** For a split that was {@linkplain #prepare prepared}. */
  Supplier<LongPredicate> positions(Split split, Deletes.OfIceberg deletes) {
    var gone = new BitSet();
    deletes.positions().forEach(file -> gone.or(rows(byPosition, name(file), deletes.path())));
    deletes.equalities().forEach(equality -> gone.or(rows(byValue, equality, name(split))));
    return () -> {
      deletes
          .vectors()
          .forEach(
              vector ->
                  read(vector).forEach((long position) -> gone.set(Math.toIntExact(position))));
      return position -> position < Integer.MAX_VALUE && gone.get((int) position);
    };
  }

  private void readPositions(Table table, List<Split> deleteFiles) {
    deleteFiles.forEach(file -> byPosition.put(name(file), new HashMap<>()));
    var path = new Column(2, TypeInfoFactory.stringTypeInfo);
    String rows =
        select(
            table,
            POSITIONS,
            Map.of(TableReader.FILE_NAME, FILE, 0, path, 1, POSITION),
            deleteFiles);
    collect(
        rows, List.of(FILE, path), names -> rows(byPosition, names.getFirst(), names.getLast()));
  }

  private void compare(Table table, Deletes.Equality equality, List<Split> data) {
    data.forEach(file -> rows(byValue, equality, name(file)));
    Map<Integer, Column> keys = new HashMap<>();
    var same = new StringJoiner(" AND ");
    for (TableColumn column : equality.columns()) {
      var key = new Column(2 + keys.size(), Types.of(column.type()));
      keys.put(keys.size(), key);
      same.add("d.%1$s IS NOT DISTINCT FROM e.%1$s".formatted(key.sqlName()));
    }
    Map<Integer, Column> placed = new HashMap<>(keys);
    placed.put(TableReader.FILE_NAME, FILE);
    placed.put(TableReader.ROW_POSITION, POSITION);
    String rows =
        "SELECT d.* FROM (%s) d SEMI JOIN (%s) e ON %s"
            .formatted(
                select(table, equality.columns(), placed, data),
                select(table, equality.columns(), keys, equality.files()),
                same);
    collect(rows, List.of(FILE), names -> rows(byValue, equality, names.getFirst()));
  }

  private String select(
      Table table, List<TableColumn> columns, Map<Integer, Column> wanted, List<Split> splits) {
    return reader.sql(
        new Plan.Scan(
            TableSnapshot.uncommitted(table.edited(draft -> draft.columns = columns)),
            new TreeMap<>(wanted),
            Domain.ALL,
            splits));
  }

  /** Notes each row's position in the set that its names lead to. */
  private void collect(String rows, List<Column> names, Function<List<String>, BitSet> target) {
    String keys = String.join(", ", Lists.transform(names, Column::sqlName));
    List<TypeInfo> types = new ArrayList<>(Lists.transform(names, Column::type));
    types.add(TypeInfoFactory.getListTypeInfo(POSITION.type()));
    VectorReader[] columns = Chunk.readers(types);
    VectorReader lists = columns[names.size()];
    try (Query query =
        reader
            .execution()
            .open(
                "SELECT %1$s, list(%2$s) FROM (%3$s) GROUP BY %1$s"
                    .formatted(keys, POSITION.sqlName(), rows),
                types)) {
      while (query.next() instanceof Chunk chunk) {
        try (chunk) {
          chunk.bind(columns);
          for (int row = 0; row < chunk.size(); row++) {
            List<String> values = new ArrayList<>();
            for (int i = 0; i < names.size(); i++) {
              values.add(String.valueOf(columns[i].read(row)));
            }
            BitSet gone = target.apply(values);
            for (int i = lists.start(row), end = i + lists.length(row); i < end; i++) {
              gone.set(Math.toIntExact(lists.child(0).getLong(i)));
            }
          }
        }
      }
    }
  }

  private Roaring64NavigableMap read(Deletes.Vector vector) {
    var file =
        new TableFile(vector.location(), vector.offset() + vector.size(), List.of(), false, null);
    return file.read(
        () -> {
          byte[] bytes = new byte[Math.toIntExact(vector.size())];
          try (var in = new DataInputStream(files.open(file, vector.offset()))) {
            in.readFully(bytes);
          }
          int end = bytes.length - Integer.BYTES;
          var checksum = new CRC32();
          checksum.update(bytes, Integer.BYTES, end - Integer.BYTES);
          if ((int) checksum.getValue() != ByteBuffer.wrap(bytes).getInt(end)) {
            throw new IOException("a deletion vector in it is damaged");
          }
          var positions = new Roaring64NavigableMap();
          positions.deserializePortable(
              new DataInputStream(
                  new ByteArrayInputStream(bytes, VECTOR_HEADER, end - VECTOR_HEADER)));
          return positions;
        });
  }

  private static <K> BitSet rows(Map<K, Map<String, BitSet>> all, K deletes, String dataFile) {
    return Objects.requireNonNull(all.get(deletes)).computeIfAbsent(dataFile, _ -> new BitSet());
  }

  /** As {@link TableReader#FILE_NAME} has it. */
  private static String name(Split split) {
    return TableFile.of(split).hadoopPath().toString();
  }
}
