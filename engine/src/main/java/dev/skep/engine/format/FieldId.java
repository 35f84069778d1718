package dev.skep.engine.format;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The number by which a column or field is found in files, whatever it is called there. As JSON, it
 * is an entry of Iceberg's name mapping.
 *
 * @param names by which it is found in a file that has no numbers
 * @param fields a struct's in their order, an array's element, or a map's key and value
 * @param required whether a write must refuse NULL
 * @param initial as text, the value in a Parquet file that lacks the field
 * @param fixed as text, the value of a column in all rows, whatever the file holds
 */
public record FieldId(
    @JsonProperty("field-id") int id,
    List<String> names,
    @Nullable List<FieldId> fields,
    @Nullable Boolean required,
    @Nullable String initial,
    @Nullable String fixed) {
  /** The table property that lists one for each column. */
  public static final String PROPERTY = "skep.field.ids";

  /** Stands for the number of a stored field that has none. */
  public static final int NONE = -1;

  /** The position among stored fields of one that has this number or else this name, or -1. */
  public static int find(
      @Nullable FieldId wanted, String name, List<Integer> ids, List<String> names) {
    if (wanted == null) {
      return NestedSql.indexOf(names, name);
    }
    if (ids.stream().anyMatch(id -> id != NONE)) {
      return ids.indexOf(wanted.id);
    }
    return wanted.names.stream().mapToInt(names::indexOf).max().orElse(-1);
  }

  public static @Nullable FieldId child(@Nullable FieldId parent, int index) {
    return parent == null || parent.fields == null ? null : parent.fields.get(index);
  }
}
