package dev.skep.engine.format.orc;

import com.google.common.collect.Lists;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFormat;
import dev.skep.model.Allowed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.orc.OrcConf;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/**
 * Finds a scan's columns in one ORC file. The schema to read it with has the file's columns in the
 * file's order, the wanted ones with the table's types, and then those that the file lacks.
 */
final class FileColumns {
  /** Begins the name of a column that stands for one of an ACID file's own, such as rowId. */
  private static final String EVENT = "acid.";

  private static final String ID = "iceberg.id";

  private final TypeDescription schema = TypeDescription.createStruct();
  private final boolean acid;
  private final int[] indexes;
  private final boolean[] events;
  private final Filters filters = new Filters();

  FileColumns(Scan scan, List<FieldId> ids, boolean alwaysByName, TypeDescription file)
      throws IOException {
    if (file.getCategory() != TypeDescription.Category.STRUCT) {
      throw new IOException("it holds values of type " + file + " instead of rows");
    }
    acid = SchemaEvolution.checkAcidSchema(file);
    TypeDescription stored = acid ? file.getChildren().getLast() : file;
    List<TypeDescription> types = new ArrayList<>(stored.getChildren());
    int width = types.size();
    boolean byName =
        !ids.isEmpty() || isByName(scan.format(), alwaysByName, stored.getFieldNames());
    indexes = new int[scan.columns().size()];
    events = new boolean[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      String name = scan.name(i);
      events[i] = acid && name.startsWith(EVENT);
      if (events[i]) {
        indexes[i] = NestedSql.indexOf(file.getFieldNames(), name.substring(EVENT.length()));
        continue;
      }
      int position = scan.positions().get(i);
      FieldId id = ids.isEmpty() ? null : ids.get(position);
      int index = byName ? find(stored, id, name) : position;
      TypeDescription declared = OrcInputFormat.convertTypeInfo(scan.columns().get(i).type());
      if (index < 0 || index >= width) {
        indexes[i] = types.size();
        types.add(declared);
      } else {
        indexes[i] = index;
        if (scan.allowed(i) instanceof Allowed allowed) {
          filters.add("c" + index, types.get(index), declared, allowed);
        }
        types.set(index, named(declared, types.get(index), id));
      }
    }
    TypeDescription row = acid ? TypeDescription.createStruct() : schema;
    for (int i = 0; i < types.size(); i++) {
      row.addField("c" + i, types.get(i).clone());
    }
    for (int i = 0; acid && i < file.getChildren().size(); i++) {
      schema.addField(
          file.getFieldNames().get(i),
          i + 1 < file.getChildren().size() ? file.getChildren().get(i).clone() : row);
    }
  }

  TypeDescription schema() {
    return schema;
  }

  Reader.Options configure(Reader.Options options) {
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    for (int i = 0; i < indexes.length; i++) {
      TypeDescription type = type(i);
      Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
    }
    included[0] = true;
    if (acid) {
      Arrays.fill(included, 0, schema.getChildren().getLast().getId() + 1, true);
    }
    if (filters.build() instanceof SearchArgument filter) {
      options.searchArgument(filter, null);
    }
    return options
        .schema(schema)
        .include(included)
        .isSchemaEvolutionCaseAware(true)
        .forcePositionalEvolution(true)
        .positionalEvolutionLevel(1);
  }

  /** Of the wanted column with this index. */
  TypeDescription type(int index) {
    return (acid && !events[index] ? schema.getChildren().getLast() : schema)
        .getChildren()
        .get(indexes[index]);
  }

  ColumnVector vector(VectorizedRowBatch batch, int index) {
    return (acid && !events[index]
            ? ((StructColumnVector) batch.cols[batch.numCols - 1]).fields
            : batch.cols)
        [indexes[index]];
  }

  /** Positions let a column be renamed. But they mislead if a name stands elsewhere in the file. */
  private static boolean isByName(TableFormat format, boolean always, List<String> stored) {
    if (stored.stream().allMatch(name -> name.matches("_col\\d+"))) {
      return false;
    }
    if (format.settings().get(OrcConf.FORCE_POSITIONAL_EVOLUTION.getAttribute())
        instanceof String declared) {
      return !Boolean.parseBoolean(declared);
    }
    List<String> names = format.columnNames();
    return always
        || IntStream.range(0, names.size())
            .anyMatch(
                position -> {
                  int found = NestedSql.indexOf(stored, names.get(position));
                  return found >= 0 && found != position;
                });
  }

  private static int find(TypeDescription struct, @Nullable FieldId id, String name) {
    List<Integer> ids =
        Lists.transform(
            struct.getChildren(),
            field ->
                field.getAttributeValue(ID) instanceof String number
                    ? Integer.parseInt(number)
                    : FieldId.NONE);
    return FieldId.find(id, name, ids, struct.getFieldNames());
  }

  /** The declared type, with its structs' fields named as the file names them. */
  private static TypeDescription named(
      TypeDescription declared, TypeDescription stored, @Nullable FieldId id) {
    List<TypeDescription> parts = declared.getChildren();
    if (parts == null || declared.getCategory() != stored.getCategory()) {
      return declared.clone();
    }
    IntFunction<TypeDescription> part =
        i ->
            i < stored.getChildren().size()
                ? named(parts.get(i), stored.getChildren().get(i), FieldId.child(id, i))
                : parts.get(i).clone();
    if (declared.getCategory() == TypeDescription.Category.LIST) {
      return TypeDescription.createList(part.apply(0));
    }
    if (declared.getCategory() == TypeDescription.Category.MAP) {
      return TypeDescription.createMap(part.apply(0), part.apply(1));
    }
    var type = new TypeDescription(declared.getCategory());
    for (int i = 0; i < parts.size(); i++) {
      if (declared.getCategory() == TypeDescription.Category.UNION) {
        type.addUnionChild(part.apply(i));
        continue;
      }
      int index = find(stored, FieldId.child(id, i), declared.getFieldNames().get(i));
      type.addField(
          index < 0 ? "absent." + i : stored.getFieldNames().get(index),
          index < 0
              ? parts.get(i).clone()
              : named(parts.get(i), stored.getChildren().get(index), FieldId.child(id, i)));
    }
    return type;
  }
}
